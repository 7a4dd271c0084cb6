//! Points in a picture, and the outlines that are drawn through them.

use std::fmt::Write;
use std::ops::{Add, Mul, Neg, Sub};

use maud::Render;

/// A point in a picture, or a step across it. `y` grows downwards, as it does in SVG.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Spot {
    pub x: f32,
    pub y: f32,
}

impl Spot {
    pub const fn new(x: f32, y: f32) -> Spot {
        Spot { x, y }
    }

    /// The step of length 1 that is so many degrees clockwise from the right.
    pub fn at_angle(degrees: f32) -> Spot {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        Spot::new(cosine, sine)
    }

    pub fn dot(self, other: Spot) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    /// The step of length 1 in the same direction. No step at all stays as it is.
    pub fn unit(self) -> Spot {
        self * self.length().max(f32::EPSILON).recip()
    }

    /// This step, turned clockwise by a right angle.
    pub fn across(self) -> Spot {
        Spot::new(-self.y, self.x)
    }

    pub fn halfway_to(self, other: Spot) -> Spot {
        (self + other) * 0.5
    }

    /// Whole units are fine enough to draw with, and are short to write.
    pub fn rounded(self) -> (i32, i32) {
        (self.x.round() as i32, self.y.round() as i32)
    }

    /// The SVG transform that moves by this step.
    pub fn translation(self) -> String {
        let (x, y) = self.rounded();
        format!("translate({x} {y})")
    }
}

impl Add for Spot {
    type Output = Spot;

    fn add(self, other: Spot) -> Spot {
        Spot::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Spot {
    type Output = Spot;

    fn sub(self, other: Spot) -> Spot {
        Spot::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Spot {
    type Output = Spot;

    fn neg(self) -> Spot {
        Spot::new(-self.x, -self.y)
    }
}

impl Mul<f32> for Spot {
    type Output = Spot;

    fn mul(self, factor: f32) -> Spot {
        Spot::new(self.x * factor, self.y * factor)
    }
}

/// The smallest upright rectangle round some points.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub least: Spot,
    pub most: Spot,
}

impl Bounds {
    pub fn of(spots: impl IntoIterator<Item = Spot>) -> Bounds {
        let mut spots = spots.into_iter();
        let mut least = spots.next().unwrap_or_default();
        let mut most = least;
        for spot in spots {
            least = Spot::new(least.x.min(spot.x), least.y.min(spot.y));
            most = Spot::new(most.x.max(spot.x), most.y.max(spot.y));
        }
        Bounds { least, most }
    }

    pub fn size(self) -> Spot {
        self.most - self.least
    }

    pub fn middle(self) -> Spot {
        self.least.halfway_to(self.most)
    }

    pub fn grown(self, margin: f32) -> Bounds {
        let step = Spot::new(margin, margin);
        Bounds {
            least: self.least - step,
            most: self.most + step,
        }
    }

    pub fn corners(self) -> [Spot; 4] {
        let Bounds { least, most } = self;
        let top_right = Spot::new(most.x, least.y);
        let bottom_left = Spot::new(least.x, most.y);
        [least, top_right, most, bottom_left]
    }

    pub fn view_box(self) -> String {
        let (left, top) = self.least.rounded();
        let (width, height) = self.size().rounded();
        format!("{left} {top} {width} {height}")
    }
}

/// The point that lies furthest in a direction.
pub fn furthest(spots: impl IntoIterator<Item = Spot>, direction: Spot) -> Spot {
    let by_distance = |a: &Spot, b: &Spot| a.dot(direction).total_cmp(&b.dot(direction));
    spots.into_iter().max_by(by_distance).unwrap_or_default()
}

/// The `d` of an SVG path.
#[derive(Default)]
pub struct PathData(String);

impl PathData {
    pub fn of_polygon(corners: &[Spot]) -> PathData {
        let mut path = PathData::default();
        path.polygon(corners);
        path
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn line(&mut self, spots: &[Spot]) {
        let mut last = None;
        for spot in spots {
            let (x, y) = spot.rounded();
            let step = last.map(|(last_x, last_y)| (x - last_x, y - last_y));
            let written = match step {
                None => write!(self.0, "M{x} {y}"),
                Some((right, 0)) => write!(self.0, "h{right}"),
                Some((0, down)) => write!(self.0, "v{down}"),
                Some((right, down)) => write!(self.0, "l{right} {down}"),
            };
            debug_assert!(written.is_ok(), "writing to a string cannot fail");
            last = Some((x, y));
        }
    }

    /// A line of no length, which a stroke with round ends draws as a disc.
    pub fn dot(&mut self, spot: Spot) {
        self.line(&[spot, spot]);
    }

    pub fn polygon(&mut self, corners: &[Spot]) {
        self.line(corners);
        self.0.push('z');
    }
}

impl Render for PathData {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(&self.0);
    }
}
