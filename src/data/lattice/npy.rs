//! A lattice from a NumPy array, as `numpy.save` writes it.

use ndarray::{Array2, ShapeBuilder};

use super::Lattice;
use super::check_size;
use crate::math::number::counted;
use crate::request::{Interval, limits};

const MAGIC: &[u8] = b"\x93NUMPY";
const DAMAGED: &str = "is not a whole .npy file: save it again with numpy.save";

/// Whether a file starts as a `.npy` does. A pipe has no extension to go by.
pub fn is_npy(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The array's columns run along the first of `ranges`, and its rows along the second.
pub fn from_npy(bytes: &[u8], ranges: &[Interval]) -> Result<Lattice, String> {
    let (header, body) = split_header(bytes).ok_or(DAMAGED)?;
    let shape = parse_shape(header).ok_or(DAMAGED)?;
    let (height, width) = match shape[..] {
        [width] if width > 1 => (1, width),
        [height, width] if height > 1 && width > 1 => (height, width),
        _ => {
            return Err(format!(
                "has the shape {shape:?}, and a grid has one or two axes of two or more points"
            ));
        }
    };
    if ranges.len() != shape.len() {
        return Err(format!(
            "has {} and does not say what values they take: give one --range for each, as in a=-1:1",
            counted(shape.len(), "dimension")
        ));
    }
    let points = height.saturating_mul(width);
    check_size(points)?;
    let descriptor = header_value(header, "descr").ok_or(DAMAGED)?;
    let values = decode_values(descriptor, body)?;
    let is_fortran = header_value(header, "fortran_order")
        .ok_or(DAMAGED)?
        .starts_with("True");
    let costs =
        Array2::from_shape_vec((height, width).set_f(is_fortran), values).map_err(|_| DAMAGED)?;
    if costs
        .iter()
        .any(|cost| cost.is_finite() && cost.abs() > limits::MAGNITUDE)
    {
        return Err(format!(
            "has a cost beyond ±{:e}: clip it, or make it NaN for a gap",
            limits::MAGNITUDE
        ));
    }
    let axes = ranges.iter().zip([width, height]);
    Ok(Lattice::new(
        axes.map(|(range, steps)| (0..steps).map(|index| range.nth_of(index, steps)).collect())
            .collect(),
        costs.mapv_into(|cost| if cost.is_finite() { cost } else { f64::NAN }),
    ))
}

/// Returns the header, which is a Python dictionary, and the bytes of the values. The header's
/// length takes two bytes in version 1 of the format, and four in later versions.
fn split_header(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let ([major, _], rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (length, rest) = rest.split_at_checked(if *major == 1 { 2 } else { 4 })?;
    let length = length
        .iter()
        .rev()
        .fold(0, |sum, &byte| sum << 8 | usize::from(byte));
    let (header, body) = rest.split_at_checked(length)?;
    Some((str::from_utf8(header).ok()?, body))
}

/// The header from the value of `key` onwards.
fn header_value<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    Some(header.split_once(&format!("'{key}':"))?.1.trim_start())
}

fn parse_shape(header: &str) -> Option<Vec<usize>> {
    let (sizes, _) = header_value(header, "shape")?
        .strip_prefix('(')?
        .split_once(')')?;
    let sizes = sizes
        .split(',')
        .map(str::trim)
        .filter(|size| !size.is_empty());
    sizes.map(|size| size.parse().ok()).collect()
}

/// Decodes `body` by a type code such as `<f8`: the byte order, the kind, and the size in bytes.
fn decode_values(descriptor: &str, body: &[u8]) -> Result<Vec<f64>, String> {
    let code = descriptor.split('\'').nth(1).unwrap_or_default();
    let body = Body {
        bytes: body,
        is_big_endian: code.starts_with('>'),
    };
    Ok(match code.strip_prefix(['<', '>', '|']) {
        Some("f8") => body.decode(f64::from_le_bytes),
        Some("f4") => body.decode(f32::from_le_bytes),
        Some("f2") => body.decode(half_from_le_bytes),
        Some("i8") => body.decode(|bytes| i64::from_le_bytes(bytes) as f64),
        Some("i4") => body.decode(i32::from_le_bytes),
        Some("i2") => body.decode(i16::from_le_bytes),
        Some("i1") => body.decode(i8::from_le_bytes),
        Some("u8") => body.decode(|bytes| u64::from_le_bytes(bytes) as f64),
        Some("u4") => body.decode(u32::from_le_bytes),
        Some("u2") => body.decode(u16::from_le_bytes),
        Some("u1" | "b1") => body.decode(u8::from_le_bytes),
        _ => {
            return Err(format!(
                "holds values of type '{code}': save array.astype(float) instead"
            ));
        }
    })
}

struct Body<'a> {
    bytes: &'a [u8],
    is_big_endian: bool,
}

impl Body<'_> {
    fn decode<const SIZE: usize, T: Into<f64>>(
        &self,
        from_le_bytes: impl Fn([u8; SIZE]) -> T,
    ) -> Vec<f64> {
        let value = |mut bytes: [u8; SIZE]| {
            if self.is_big_endian {
                bytes.reverse();
            }
            from_le_bytes(bytes).into()
        };
        let (chunks, _) = self.bytes.as_chunks();
        chunks.iter().copied().map(value).collect()
    }
}

/// IEEE 754 binary16: a sign, five bits of exponent with a bias of 15, and ten bits of fraction.
fn half_from_le_bytes(bytes: [u8; 2]) -> f64 {
    let bits = u16::from_le_bytes(bytes);
    let sign = if bits >> 15 == 1 { -1.0 } else { 1.0 };
    let fraction = f64::from(bits & 0x3ff) / 1024.0;
    match i32::from(bits >> 10 & 0x1f) {
        0 => sign * fraction * 2f64.powi(-14),
        // Infinite or NaN, and so a gap either way.
        31 => f64::NAN,
        exponent => sign * (1.0 + fraction) * 2f64.powi(exponent - 15),
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn file(header: &str, values: &[f32]) -> Vec<u8> {
        let mut bytes = [
            MAGIC,
            &[1, 0],
            &(header.len() as u16).to_le_bytes(),
            header.as_bytes(),
        ]
        .concat();
        bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        bytes
    }

    #[test]
    fn both_memory_orders_give_one_lattice() {
        let ranges = [
            Interval::new(0.0, 4.0).unwrap(),
            Interval::new(-1.0, 1.0).unwrap(),
        ];
        for (order, values) in [
            ("False", [1., 2., 3., 4., 5., 6.]),
            ("True", [1., 4., 2., 5., 3., 6.]),
        ] {
            let header =
                format!("{{'descr': '<f4', 'fortran_order': {order}, 'shape': (2, 3), }}\n");
            let bytes = file(&header, &values);
            let lattice = from_npy(&bytes, &ranges).unwrap();
            assert_eq!(lattice.costs, array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
            assert_eq!(lattice.coordinates, [vec![0.0, 2.0, 4.0], vec![-1.0, 1.0]]);
            assert!((0..bytes.len()).all(|end| from_npy(&bytes[..end], &ranges).is_err()));
        }
    }

    #[test]
    fn integers_of_any_size_sign_and_byte_order_are_read() {
        for size in [1, 2, 4, 8] {
            let little = &(-2i64).to_le_bytes()[..size];
            let big = &(-2i64).to_be_bytes()[8 - size..];
            let wrapped = 256f64.powi(size as i32) - 2.0;
            for (order, bytes) in [('<', little), ('>', big)] {
                let read =
                    |kind: char| decode_values(&format!("'{order}{kind}{size}'"), bytes).unwrap();
                assert_eq!((read('i'), read('u')), (vec![-2.0], vec![wrapped]));
            }
        }
        assert!(decode_values("'<c16'", &[0; 16]).is_err());
    }

    #[test]
    fn half_precision_has_the_standards_values() {
        let half = |bits: u16| decode_values("'>f2'", &bits.to_be_bytes()).unwrap()[0];
        assert_eq!(half(0x3c00), 1.0);
        assert_eq!(half(0xc100), -2.5);
        assert_eq!(half(0x7bff), 65504.0);
        assert_eq!(half(0x0001), 2f64.powi(-24));
        assert!(half(0x7c00).is_nan());
    }
}
