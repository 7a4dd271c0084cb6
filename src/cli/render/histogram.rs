//! A bar chart of how often each value came up, as SVG.

use std::io;

use houserules::analysis::Distribution;
use houserules::words::grouped;
use plotters::prelude::{
    ChartBuilder, Color, DrawingAreaErrorKind, IntoDrawingArea, RGBColor, Rectangle, SVGBackend,
};

const BAR_COLOUR: RGBColor = RGBColor(0x3f, 0x7c, 0xac);

/// More bars than this would be too thin to read, so neighbouring values then share one.
const MOST_BARS: u64 = 40;

/// The share of a bar's width that is left blank on each side.
const GAP: f64 = 0.06;

struct Bars {
    /// Where the first bar starts.
    left: f64,
    /// How many values each bar covers.
    width: u64,
    heights: Vec<u64>,
}

impl Bars {
    fn new(spread: &Distribution) -> Bars {
        let width = (spread.most - spread.least) / MOST_BARS + 1;
        let bar_of = |value: u64| ((value - spread.least) / width) as usize;
        let mut heights = vec![0; bar_of(spread.most) + 1];
        for &(value, times) in &spread.counts {
            heights[bar_of(value)] += times;
        }
        Bars {
            left: spread.least as f64 - 0.5,
            width,
            heights,
        }
    }

    fn left_edge(&self, bar: usize) -> f64 {
        self.left + (bar as u64 * self.width) as f64
    }
}

/// `across` and `up` name the axes, and go into the SVG as they are.
pub fn histogram(spread: &Distribution, across: &str, up: &str) -> Option<String> {
    let mut svg = String::new();
    let drawn = draw(&mut svg, &Bars::new(spread), across, up);
    debug_assert!(drawn.is_ok(), "drawing into a string cannot fail");
    drawn.ok()?;
    Some(svg)
}

fn draw(
    svg: &mut String,
    bars: &Bars,
    across: &str,
    up: &str,
) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    let tallest = bars.heights.iter().copied().max().unwrap_or(1);
    let right = bars.left_edge(bars.heights.len());
    let area = SVGBackend::with_string(svg, (820, 240)).into_drawing_area();
    let mut chart = ChartBuilder::on(&area)
        .margin(12)
        .x_label_area_size(42)
        .y_label_area_size(70)
        .build_cartesian_2d(bars.left..right, 0..tallest + 1)?;
    chart
        .configure_mesh()
        .disable_mesh()
        .y_labels(5)
        .x_desc(across)
        .y_desc(up)
        .label_style(("sans-serif", 16))
        .x_label_formatter(&whole_number_label)
        .y_label_formatter(&|&count| grouped(count))
        .draw()?;

    let gap = GAP * bars.width as f64;
    let mut rectangles = Vec::new();
    for (bar, &height) in bars.heights.iter().enumerate() {
        let bottom_left = (bars.left_edge(bar) + gap, 0);
        let top_right = (bars.left_edge(bar + 1) - gap, height);
        rectangles.push(Rectangle::new(
            [bottom_left, top_right],
            BAR_COLOUR.filled(),
        ));
    }
    chart.draw_series(rectangles)?;
    Ok(())
}

/// The values are whole numbers, so a tick between two has no label.
fn whole_number_label(value: &f64) -> String {
    if value.fract() == 0.0 {
        grouped(*value as u64)
    } else {
        String::new()
    }
}
