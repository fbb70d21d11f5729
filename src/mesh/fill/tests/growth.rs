//! What keeps large fillings quick changes nothing in them.

use super::*;

#[test]
fn congruent_cells_are_carved_once_however_they_are_listed() {
    let (mut data, mut rng) = (duoprism(&star(11, 4), &star(7, 2)), fastrand::Rng::with_seed(6));
    let mut names: Vec<u32> = (0..data.vertices.len() as u32).collect();
    rng.shuffle(&mut names);
    let old = data.clone();
    names.iter().zip(&old.vertices).for_each(|(&name, &vertex)| data.vertices[name as usize] = vertex);
    let relisted = |list: &[u32], rng: &mut fastrand::Rng| {
        let mut list = list.to_vec();
        list.rotate_left(rng.usize(..4));
        if rng.bool() {
            list.reverse();
        }
        list
    };
    data.faces = old
        .faces
        .iter()
        .map(|face| relisted(face, &mut rng).into_iter().map(|v| names[v as usize]))
        .collect();
    data.cells = old.cells.iter().map(|cell| relisted(cell, &mut rng)).collect();

    let solid = filled(data);
    let shells: Vec<Shell> = (0..18).flat_map(|cell| Shell::of_cell(&solid.0, cell).unwrap()).collect();
    let images = congruence::images(&solid.0, &shells.iter().collect::<Vec<_>>());
    assert_eq!(images.iter().filter(|image| image.is_none()).count(), 2);
    let side = |corners, step| star(corners, step)[0].distance(star(corners, step)[1]);
    (0..7).for_each(|cell| assert_near(cell_volume(&solid, cell), star_area(11, 4) * side(7, 2)));
    (7..18).for_each(|cell| assert_near(cell_volume(&solid, cell), star_area(7, 2) * side(11, 4)));
    // Every cell faces away from the centre, at the inradius of its star.
    let reach = |corners: u32, step: u32| {
        f64::from(corners) * side(corners, step) * (PI * f64::from(step) / f64::from(corners)).cos()
    };
    assert_near(enclosed(&solid), (star_area(11, 4) * reach(7, 2) + star_area(7, 2) * reach(11, 4)) / 4.0);
}

#[test]
fn cells_on_the_same_vertices_with_other_faces_are_not_congruent() {
    let solid = filled(duoprism(&star(7, 2), &star(7, 3)));
    let side = |step| star(7, step)[0].distance(star(7, step)[1]);
    assert_near(cell_volume(&solid, 0), star_area(7, 2) * side(3));
    assert_near(cell_volume(&solid, 7), star_area(7, 3) * side(2));
}

#[test]
fn a_focus_keeps_all_that_is_cut_and_little_else() {
    let whole = filled(duoprism(&star(17, 7), &star(9, 4)));
    let area = |solid: &(Mesh4, Filling), at| {
        slice(solid, at).iter().map(|&[a, b, c]| (b - a).cross(c - a).length()).sum::<f64>()
    };
    let poses = [0.0, 0.9].map(|w| Transform4::from_translation(DVec4::W * w));
    let focus = Focus::new(whole.0.bounds(), &poses, &Hyperplane { at: 0.6, ..Hyperplane::default() });
    let near = (whole.0.clone(), Filling::of(&whole.0, &focus).unwrap());
    assert_near(area(&near, 0.6), area(&whole, 0.6));
    assert_near(area(&near, -0.3), area(&whole, -0.3));
    let reaches = |corners: &[DVec4; 4], at: f64| {
        corners.iter().any(|c| c.w > at - 1e-3) && corners.iter().any(|c| c.w < at + 1e-3)
    };
    let is_cut = |corners: [DVec4; 4]| reaches(&corners, 0.6) || reaches(&corners, -0.3);
    assert!(tetrahedra(&near).all(is_cut) && !tetrahedra(&whole).all(is_cut));

    let crossing = |(mesh, filling): &(Mesh4, Filling)| {
        let is_above = |corner| position(mesh, &filling.added, corner).w * mesh.units().w > 0.6;
        filling.triangles.iter().filter(|t| t.iter().any(|&c| is_above(c) != is_above(t[0]))).count()
    };
    assert!(crossing(&near) > 0 && crossing(&near) == crossing(&whole));
}

#[test]
fn filling_tells_how_far_it_has_come() {
    let (progress, seen) = (crate::Progress::default(), std::sync::atomic::AtomicBool::new(false));
    let is_seen = || seen.load(std::sync::atomic::Ordering::Relaxed);
    let fill =
        || (0..200).take_while(|_| !is_seen()).for_each(|_| _ = filled(duoprism(&star(17, 7), &star(9, 4))));
    std::thread::scope(|scope| {
        let work = scope.spawn(|| progress.watch(fill));
        while !work.is_finished() {
            if progress
                .current()
                .is_some_and(|now| now.name.starts_with("filling") && (1..=now.total).contains(&now.done))
            {
                seen.store(true, std::sync::atomic::Ordering::Relaxed);
            }
        }
    });
    assert!(is_seen());
}

#[test]
fn every_star_face_is_covered_though_one_is_filled() {
    let solid = filled(duoprism(&star(8, 3), &square(1.0)));
    let faces = Faces::of(&solid.0).unwrap();
    assert_eq!((32..36).filter(|&face| faces.model(face).1.is_none()).count(), 1);
    (32..36).for_each(|face| assert_near(face_area(&solid, face), star_area(8, 3)));
}

#[test]
fn a_finely_divided_pipe_takes_few_tetrahedra() {
    let count = 1500;
    let rings = [(0.5, 0.0), (1.0, 0.0), (1.0, 1.0), (0.5, 1.0)];
    let vertices: Vec<DVec3> = rings
        .iter()
        .flat_map(|&(radius, z)| star(count, 1).into_iter().map(move |p| (p * radius).extend(z)))
        .collect();
    let at = |k: u32, [i, j]: [u32; 2]| (k / count + i) % 4 * count + (k + j) % count;
    let halves = [[[0, 0], [1, 0], [1, 1]], [[0, 0], [1, 1], [0, 1]]];
    let faces: Vec<Vec<u32>> =
        (0..4 * count).flat_map(|k| halves.map(|t| t.map(|c| at(k, c)).to_vec())).collect();
    let solid = filled(prism(&vertices, &faces));
    (0..2).for_each(|cap| assert_near(cell_volume(&solid, cap), 0.75 * star_area(count, 1)));
    let in_cap = solid.1.tetrahedron_cells.iter().filter(|&&cell| cell == 0).count();
    assert!(in_cap < 4 * faces.len(), "{in_cap}");
}
