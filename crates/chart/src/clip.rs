//! Cuts lines and their shaded bands (ribbons) at the ends of the vertical axis. Plotters moves a
//! point that lies outside onto the frame, which would show a level stretch where there is none.

/// A point in a panel, as fractions of the two axes. It lies inside if both fractions are from 0 to
/// 1.
pub(crate) type Place = (f64, f64);

fn is_inside(place: Place) -> bool {
    (0.0..=1.0).contains(&place.1)
}

/// The same line, with a point wherever it crosses the bottom or the top.
fn with_crossings(line: &[Place]) -> Vec<Place> {
    let mut places = Vec::with_capacity(line.len());
    places.extend(line.first());
    for pair in line.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        for edge in if from.1 < to.1 { [0.0, 1.0] } else { [1.0, 0.0] } {
            if (from.1 - edge) * (to.1 - edge) < 0.0 {
                let part = (edge - from.1) / (to.1 - from.1);
                places.push((from.0 + part * (to.0 - from.0), edge));
            }
        }
        places.push(to);
    }
    places
}

/// The pieces of a line that lie between the bottom and the top of the panel.
pub(crate) fn line(line: &[Place]) -> Vec<Vec<Place>> {
    let places = with_crossings(line);
    let parts = places.split(|&place| !is_inside(place));
    parts.filter(|part| !part.is_empty()).map(without_level_points).collect()
}

/// Clips one side of a ribbon, which then follows the frame wherever it would lie outside.
pub(crate) fn side(side: &[Place]) -> Vec<Place> {
    let mut places = with_crossings(side);
    for place in &mut places {
        place.1 = place.1.clamp(0.0, 1.0);
    }
    without_level_points(&places)
}

/// Drops the inner points of each level stretch, which would only make the file larger.
fn without_level_points(places: &[Place]) -> Vec<Place> {
    let mut kept: Vec<Place> = Vec::with_capacity(places.len());
    for &place in places {
        match &mut kept[..] {
            [.., before, last] if before.1 == place.1 && last.1 == place.1 => *last = place,
            _ => kept.push(place),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_leaves_and_comes_back_where_it_crosses() {
        let peak = [(0.0, 0.5), (0.5, 1.5), (1.0, -0.5)];
        assert_eq!(line(&peak), [[(0.0, 0.5), (0.25, 1.0)], [(0.625, 1.0), (0.875, 0.0)]]);
        assert_eq!(side(&peak), [(0.0, 0.5), (0.25, 1.0), (0.625, 1.0), (0.875, 0.0), (1.0, 0.0)]);
        assert!(line(&[(0.0, 2.0), (1.0, 3.0)]).is_empty());
    }
}
