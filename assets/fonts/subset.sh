#!/bin/sh
# Makes the fonts in this folder from whole ones: subset.sh FIRA_FOLDER CMU_FOLDER
# Needs fontTools (pip install fonttools). README.md says where the whole fonts come from.
set -eu
fira=$1
cmu=$2
here=$(dirname "$0")

letters=20-7e,a0-17f,391-3c9,3d1,3d5,3d6,3f1,3f5,401,410-44f,451
more_letters=180-24f,259,2bb,2bc,2c6-2dd,300-328,370-3ff,400-45f,490-4ff,1e00-1eff
signs=2000-209f,20a0-20bf,2100-2199,2200-22ff,25a0-25ff

subset() {
  pyftsubset "$1" --output-file="$here/$2" --unicodes="$3" --layout-features="$4" \
    --no-hinting --notdef-outline --name-IDs='*' --drop-tables+=FFTM,TeX
}

subset "$fira/FiraSans-Regular.ttf" FiraSans-Regular.ttf "$letters,$more_letters,$signs" kern,mark
# These three set only variables and maths, where letters are not kerned.
for style in Italic Bold BoldItalic; do
  subset "$fira/FiraSans-$style.ttf" "FiraSans-$style.ttf" "$letters,2212" ''
done

# A changed copy takes another name, so that it uses none that its makers reserve.
subset "$cmu/cmunrm.ttf" JplotRoman.ttf "$letters,$more_letters,$signs" kern,mark
python3 - "$here/JplotRoman.ttf" <<'PYTHON'
import sys

from fontTools.ttLib import TTFont

NAMES: dict[int, str] = {1: "Jplot Roman", 3: "JplotRoman", 4: "Jplot Roman", 6: "JplotRoman"}
font: TTFont = TTFont(sys.argv[1], recalcTimestamp=False)
for record in font["name"].names:
    record.string = NAMES.get(record.nameID, record.toUnicode())
font.save(sys.argv[1])
PYTHON
