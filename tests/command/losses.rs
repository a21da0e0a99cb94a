//! The losses and penalties, against their definitions.

use crate::scratch::{Scratch, assert_near};

#[test]
fn each_loss_scores_a_line_as_its_textbook_does() {
    // θ = (0, 0.5) leaves the residuals 0.5, 1 and 3.5.
    let costs = [
        ("squared", 13.5 / 6.0),
        ("mse", 13.5 / 3.0),
        ("rss", 13.5),
        ("absolute", 5.0 / 3.0),
        ("huber", (0.125 + 0.5 + 3.0) / 3.0),
        ("huber:2", (0.125 + 0.5 + 5.0) / 3.0),
    ];
    for (loss, cost) in costs {
        let arguments = format!("cost --points '1,1 2,2 3,5' --at 0,0.5 --loss {loss}");
        let result = Scratch::new().result(&arguments);
        assert_eq!(result["loss"], loss);
        assert_near(&result["marks"][0]["cost"], &[cost], 1e-14);
    }
}

#[test]
fn rss_takes_the_textbook_lasso() {
    // RSS + λ|θ₁| = 2(θ₁ − 3)² + 4|θ₁| is least at 2.
    let result = Scratch::new().result("cost --points '1,3 -1,-3' --loss rss --lasso 4");
    assert_near(&result["minimum"]["theta"], &[0.0, 2.0], 0.0);
    assert_near(&result["minimum"]["cost"], &[10.0], 0.0);
}

#[test]
fn a_loss_that_is_misspelt_gets_the_list() {
    for loss in ["hubert", "absolute:2"] {
        let message = Scratch::new().refusal(&format!("--loss {loss}"), 2);
        assert!(message.contains("huber[:δ], logistic"), "{message}");
    }
}
