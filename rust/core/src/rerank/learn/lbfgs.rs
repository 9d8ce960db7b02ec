//! Limited-memory BFGS (Nocedal, 1980), with a line search for Wolfe's conditions.

use std::collections::VecDeque;

use crate::control::Control;
use crate::error::Result;

const MOST_ITERATIONS: usize = 60;
/// The latest steps, from which the curvature is estimated.
const MEMORY: usize = 10;
/// It stops when a step gains less than this, or no slope is steeper.
const TOLERANCE: f64 = 1e-7;
/// A step must gain this share of what the slope promised, and flatten the slope to this share.
const SUFFICIENT_GAIN: f64 = 1e-3;
const SUFFICIENT_FLATTENING: f64 = 0.9;
const MOST_TRIALS: usize = 20;
/// A step that is too short grows by this factor.
const GROWTH: f64 = 4.0;

/// Takes a position, writes the gradient there, and gives the value.
pub(super) type Function<'a> = &'a mut dyn FnMut(&[f64], &mut [f64]) -> f64;

/// Sums in eight fixed strands, which vectorizes and is the same on every processor.
fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut strands = [0.0; 8];
    for (left, right) in left.iter().zip(right) {
        for strand in 0..8 {
            strands[strand] += left[strand] * right[strand];
        }
    }
    let rest = left_rest.iter().zip(right_rest).map(|(left, right)| left * right);
    strands.into_iter().chain(rest).sum()
}

fn add_multiple(to: &mut [f64], factor: f64, other: &[f64]) {
    to.iter_mut().zip(other).for_each(|(own, other)| *own += factor * other);
}

#[derive(Clone)]
struct Point {
    position: Vec<f64>,
    value: f64,
    gradient: Vec<f64>,
}

/// A change of position, with the change of gradient that came with it.
#[derive(Default)]
struct Step {
    moved: Vec<f64>,
    turned: Vec<f64>,
    /// Their product.
    curvature: f64,
}

/// Writes the way downhill, by the two-loop recursion. With no steps, it has the length 1.
fn find_direction(steps: &VecDeque<Step>, gradient: &[f64], direction: &mut Vec<f64>) {
    direction.clear();
    direction.extend(gradient.iter().map(|slope| -slope));
    let mut shares = [0.0; MEMORY];
    for (step, share) in steps.iter().zip(&mut shares).rev() {
        *share = dot(&step.moved, direction) / step.curvature;
        add_multiple(direction, -*share, &step.turned);
    }
    let scale = match steps.back() {
        Some(last) => last.curvature / dot(&last.turned, &last.turned),
        None => dot(gradient, gradient).sqrt().recip(),
    };
    direction.iter_mut().for_each(|it| *it *= scale);
    for (step, share) in steps.iter().zip(shares) {
        let correction = share - dot(&step.turned, direction) / step.curvature;
        add_multiple(direction, correction, &step.moved);
    }
}

/// Moves `next` along the `direction` from `here`. Gives whether it has found a lower place.
fn search_line(
    function: Function,
    (here, direction): (&Point, &[f64]),
    next: &mut Point,
    control: &Control,
) -> Result<bool> {
    let slope = dot(&here.gradient, direction);
    let (mut too_short, mut length, mut too_long) = (0.0, 1.0, f64::INFINITY);
    for _ in 0..MOST_TRIALS {
        control.check()?;
        next.position.copy_from_slice(&here.position);
        add_multiple(&mut next.position, length, direction);
        next.value = function(&next.position, &mut next.gradient);
        let has_gained = next.value <= here.value + SUFFICIENT_GAIN * length * slope;
        if has_gained && dot(&next.gradient, direction) >= SUFFICIENT_FLATTENING * slope {
            return Ok(true);
        }
        if has_gained {
            too_short = length
        } else {
            too_long = length
        }
        length = if too_long == f64::INFINITY {
            GROWTH * length
        } else if too_short == 0.0 {
            // The bottom of the parabola through what is known, unless that is very near an end.
            let bottom = -slope * length / (2.0 * (next.value - here.value - slope * length));
            length * if bottom > 0.1 { bottom.min(0.5) } else { 0.1 }
        } else {
            too_short.midpoint(too_long)
        };
    }
    Ok(next.value < here.value)
}

/// Goes downhill from `start`, and gives the lowest place that it has found.
pub(super) fn minimize(function: Function, start: Vec<f64>, control: &Control) -> Result<Vec<f64>> {
    let mut gradient = vec![0.0; start.len()];
    let mut here = Point { value: function(&start, &mut gradient), position: start, gradient };
    let (mut next, mut direction, mut steps) = (here.clone(), Vec::new(), VecDeque::new());
    for _ in 0..MOST_ITERATIONS {
        if here.gradient.iter().all(|slope| slope.abs() <= TOLERANCE) {
            break;
        }
        find_direction(&steps, &here.gradient, &mut direction);
        if !search_line(function, (&here, &direction), &mut next, control)? {
            break;
        }
        let oldest = if steps.len() == MEMORY { steps.pop_front() } else { None };
        let mut step = oldest.unwrap_or_default();
        step.moved.clone_from(&next.position);
        add_multiple(&mut step.moved, -1.0, &here.position);
        step.turned.clone_from(&next.gradient);
        add_multiple(&mut step.turned, -1.0, &here.gradient);
        step.curvature = dot(&step.moved, &step.turned);
        // A step with no curvature would turn later directions uphill.
        if step.curvature > 0.0 {
            steps.push_back(step);
        }
        std::mem::swap(&mut here, &mut next);
        if next.value - here.value <= TOLERANCE * next.value.abs().max(1.0) {
            break;
        }
    }
    Ok(here.position)
}

#[test]
fn it_finds_the_bottom_of_rosenbrocks_valley() {
    let mut valley = |at: &[f64], gradient: &mut [f64]| {
        let (across, along) = (at[1] - at[0] * at[0], 1.0 - at[0]);
        gradient.copy_from_slice(&[-400.0 * at[0] * across - 2.0 * along, 200.0 * across]);
        100.0 * across * across + along * along
    };
    let found = minimize(&mut valley, vec![-1.2, 1.0], &Control::default()).unwrap();
    assert!(found.iter().all(|it| (it - 1.0).abs() < 1e-3), "{found:?}");
}
