//! Meshes with values of different names, in one picture and in one section.

use hyperslice::Shot;
use hyperslice::io::SceneFile;

use crate::axes::texts;
use crate::shell::Shell;

/// `scene.toml` has meshes of two edges across w = 0, each with a column's name and its four cells.
fn with_meshes(columns: &[&str], instances: &str) -> Shell {
    let (shell, mut scene) = (Shell::new(), format!("instance = [{instances}]\n"));
    shell.write("edges.csv", "0,1\n2,3\n");
    for (y, column) in columns.iter().enumerate() {
        let starts = [
            "x,y,z,w".into(),
            format!("0,{y},0,-1"),
            format!("0,{y},0,1"),
            format!("1,{y},0,-1"),
            format!("1,{y},0,1"),
        ];
        let rows = starts.iter().zip(column.split(' ')).map(|(start, cell)| format!("{start},{cell}\n"));
        shell.write(&format!("{y}.csv"), rows.collect::<String>());
        let name = column.split(' ').next().unwrap();
        scene += &format!("mesh.m{y} = {{ input = '{y}.csv', edges = 'edges.csv', values = '{name}' }}\n");
    }
    shell.write("scene.toml", scene);
    shell
}

const TEMP: &str = "temp 5 6 7 8";
const SPEED: &str = "speed 500 600 700 800";
const PETS: &str = "pet cat cat dog dog";

fn table(shell: &Shell, fields: &str) -> Vec<String> {
    let text = shell.run(&format!("slice scene.toml --fields {fields} --format csv -o -")).out;
    text.lines().skip(1).map(|row| row.splitn(4, ',').last().unwrap().into()).collect()
}

#[test]
fn the_bar_has_the_name_of_the_values_that_show() {
    let title = |columns: &[&str], instances: &str| {
        let shell = with_meshes(columns, instances);
        shell.run("render scene.toml -o out.svg");
        texts(&shell.read("out.svg")).into_iter().find(|text| text.parse::<f64>().is_err())
    };
    for first in ["color = '#ff0000'", "visible = false"] {
        let instances = format!("{{ mesh = 'm0', {first} }}, {{ mesh = 'm1' }}");
        assert_eq!(title(&[TEMP, SPEED], &instances).as_deref(), Some("speed"));
        assert_eq!(title(&[PETS, SPEED], &instances).as_deref(), Some("speed"));
    }
    assert_eq!(title(&[SPEED, SPEED], "").as_deref(), Some("speed"));
    assert_eq!(title(&[TEMP, SPEED], ""), None);
}

#[test]
fn values_of_different_names_have_a_column_each() {
    let shell = with_meshes(&[TEMP, SPEED], "");
    assert_eq!(table(&shell, "temp,speed"), ["5.5,NaN", "7.5,NaN", "NaN,550.0", "NaN,750.0"]);
    assert!(shell.run("slice scene.toml -o cut.csv").err.contains("--fields temp,speed"));
    let section = Shot::new(&SceneFile::open(shell.path("scene.toml")).unwrap()).unwrap().section().unwrap();
    assert!(section.values.is_empty() && section.vertex_colors.len() == 4);

    assert_eq!(table(&with_meshes(&[TEMP, TEMP], ""), "value"), ["5.5", "7.5", "5.5", "7.5"]);
    let one_is_cut = with_meshes(&[TEMP, SPEED], "{ mesh = 'm0', show = 'wire' }, { mesh = 'm1' }");
    assert_eq!(table(&one_is_cut, "speed,value"), ["550.0,550.0", "750.0,750.0"]);
}

#[test]
fn a_quantity_is_kept_beside_classes() {
    let shell = with_meshes(&[PETS, SPEED], "");
    assert_eq!(table(&shell, "pet,speed"), ["cat,NaN", "dog,NaN", ",550.0", ",750.0"]);
    shell.run("slice scene.toml -o cut.vtu");
    let bytes = std::fs::read(shell.path("cut.vtu")).unwrap();
    let has = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    assert!(has(b"Name=\"speed\"") && has(b"Name=\"pet classes\"") && has(&750f64.to_ne_bytes()));

    let same_name = with_meshes(&["pet 1 2 3 4", PETS], "");
    assert_eq!(table(&same_name, "pet,pet_2"), ["1.5,", "3.5,", "NaN,cat", "NaN,dog"]);
}
