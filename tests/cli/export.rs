//! Formulas and proofs, with other people's programs as the judges.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use nq_fast::{Board, BoardFile, Export, Rules, Solver, Square};
use tempfile::tempdir;

use crate::common::is_installed;
use crate::{pipe, run, run_in};

type Columns = Vec<u32>;

/// From empty to nearly full, some with queens that clash or stand on a blocked square.
fn random_boards(count: usize) -> impl Iterator<Item = Board> {
    let mut random = fastrand::Rng::with_seed(24);
    let classic = (0..count).map(move |case| {
        let n = case % 9;
        let mut board = Board::new(n).unwrap();
        if case >= 9 && n > 0 {
            let queens = random.usize(..=2);
            let blocks = random.usize(..=n * n / 2);
            let mut square = || Square::new(random.usize(..n), random.usize(..n));
            (0..queens).for_each(|_| board.place(square()).unwrap());
            (0..blocks).for_each(|_| board.block(square()).unwrap());
        }
        board
    });
    classic.chain(under_other_rules())
}

fn under_other_rules() -> impl Iterator<Item = Board> {
    let boards = [
        "n = 5; toroidal = true;",
        "n = 6; toroidal = true;",
        "n = 7; toroidal = true; blocks = [[1, 1], [7, 3]];",
        "n = 7; toroidal = true; init = [[0, 0], [1, 6]];",
        "n = 11; toroidal = true; init = [[0, 0]];",
        "n = 1; superqueens = true;",
        "n = 6; superqueens = true;",
        "n = 10; superqueens = true;",
        "n = 10; superqueens = true; init = [[0, 2], [1, 4]];",
        "n = 11; superqueens = true; init = [[0, 4]]; blocks = [[2, 2], [11, 1]];",
    ];
    boards.into_iter().map(|text| text.parse().unwrap())
}

fn exported(board: &Board, format: Export) -> String {
    let mut text = Vec::new();
    board.export(format, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn solutions(board: &Board) -> Vec<Columns> {
    board.solutions().map(|solution| solution.columns().to_vec()).collect()
}

fn output_of(folder: &Path, command: &str) -> String {
    let words: Vec<_> = command.split(' ').collect();
    let output = Command::new(words[0]).args(&words[1..]).current_dir(folder).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// A sum of coefficients times variables, and the range that it must lie in.
struct Constraint {
    terms: Vec<(i64, usize)>,
    least: i64,
    most: i64,
}

impl Constraint {
    fn new(terms: Vec<(i64, usize)>, relation: &str, bound: &str) -> Self {
        let bound = bound.parse().unwrap();
        let least = if relation == "<=" { i64::MIN } else { bound };
        let most = if relation == ">=" { i64::MAX } else { bound };
        Self { terms, least, most }
    }

    fn can_hold(&self, values: &[Option<bool>]) -> bool {
        let range = |&(coefficient, variable): &(i64, usize)| match values[variable] {
            Some(value) => [coefficient * i64::from(value); 2],
            None => [coefficient.min(0), coefficient.max(0)],
        };
        let sum = |end: usize| self.terms.iter().map(|term| range(term)[end]).sum::<i64>();
        sum(0) <= self.most && sum(1) >= self.least
    }
}

fn dimacs_constraints(text: &str) -> Vec<Constraint> {
    let clause = |line: &str| {
        let literals =
            line.split(' ').map(|word| word.parse::<i64>().unwrap()).filter(|&literal| literal != 0);
        let terms: Vec<_> =
            literals.map(|literal| (literal.signum(), literal.unsigned_abs() as usize)).collect();
        let negated = terms.iter().filter(|term| term.0 < 0).count() as i64;
        Constraint { terms, least: 1 - negated, most: i64::MAX }
    };
    text.lines().filter(|line| !line.starts_with(['c', 'p'])).map(clause).collect()
}

fn opb_constraints(text: &str) -> Vec<Constraint> {
    let constraint = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let [terms @ .., relation, bound, ";"] = &words[..] else { panic!("{line}") };
        let term = |pair: &[&str]| (pair[0].parse().unwrap(), pair[1][1..].parse().unwrap());
        Constraint::new(terms.chunks(2).map(term).collect(), relation, bound)
    };
    text.lines().filter(|line| !line.starts_with('*')).map(constraint).collect()
}

/// Variable 0 stands for `zero`. A square that the text does not name holds no queen.
fn lp_constraints(text: &str, n: usize) -> Vec<Constraint> {
    let body = text.split_once("Subject To").unwrap().1.split("Binar").next().unwrap();
    let mut constraints = Vec::new();
    let mut terms = Vec::new();
    let mut named = BTreeSet::new();
    let mut words = body.split_whitespace();
    while let Some(word) = words.next() {
        if let Some((row, column)) = word.strip_prefix("q_").and_then(|rest| rest.split_once('_')) {
            let variable = (row.parse::<usize>().unwrap() - 1) * n + column.parse::<usize>().unwrap();
            named.insert(variable);
            terms.push((1, variable));
        } else if word.ends_with('=') {
            constraints.push(Constraint::new(std::mem::take(&mut terms), word, words.next().unwrap()));
        } else {
            assert!(word.ends_with(':') || ["+", "zero", "End"].contains(&word), "{word}");
        }
    }
    let unnamed = (1..=n * n).filter(|variable| !named.contains(variable));
    constraints.extend(unnamed.map(|variable| Constraint::new(vec![(1, variable)], "=", "0")));
    constraints
}

/// The queens of every model, by trying each value of each variable.
fn models(constraints: &[Constraint], n: usize) -> Vec<Columns> {
    fn extend(uses: &[Vec<&Constraint>], values: &mut [Option<bool>], found: &mut Vec<Vec<Option<bool>>>) {
        let allows = |values: &mut [Option<bool>], variable: usize, value| {
            values[variable] = Some(value);
            let holds = uses[variable].iter().all(|constraint| constraint.can_hold(values));
            values[variable] = None;
            holds
        };
        let unset: Vec<_> = (1..values.len()).filter(|&variable| values[variable].is_none()).collect();
        let forced = unset.iter().find(|&&at| !allows(values, at, true) || !allows(values, at, false));
        let Some(&variable) = forced.or(unset.first()) else { return found.push(values.to_vec()) };
        for value in [true, false] {
            if allows(values, variable, value) {
                values[variable] = Some(value);
                extend(uses, values, found);
                values[variable] = None;
            }
        }
    }
    let variables = constraints.iter().flat_map(|constraint| &constraint.terms).map(|term| term.1);
    let mut uses = vec![Vec::new(); variables.max().unwrap_or(0).max(n * n) + 1];
    for constraint in constraints {
        constraint.terms.iter().for_each(|term| uses[term.1].push(constraint));
    }
    let mut values = vec![None; uses.len()];
    let mut found = Vec::new();
    if constraints.iter().all(|constraint| constraint.can_hold(&values)) {
        extend(&uses, &mut values, &mut found);
    }
    let queens = |model: &Vec<Option<bool>>| {
        (0..n * n)
            .filter(|square| model[square + 1] == Some(true))
            .map(|square| (square % n) as u32)
            .collect()
    };
    let mut models: Vec<Columns> = found.iter().map(queens).collect();
    models.sort();
    models
}

#[test]
fn the_models_of_each_formula_are_exactly_the_solutions() {
    for board in random_boards(180) {
        let n = board.size();
        let formulas = [
            dimacs_constraints(&exported(&board, Export::Dimacs)),
            opb_constraints(&exported(&board, Export::Opb)),
            lp_constraints(&exported(&board, Export::Lp), n),
        ];
        for (index, constraints) in formulas.iter().enumerate() {
            assert_eq!(models(constraints, n), solutions(&board), "formula {index} of {board:?}");
        }
    }
}

#[test]
fn a_board_file_reads_back_as_the_same_board() {
    let mut large = Board::new(10_000).unwrap();
    large.place(Square::new(9999, 17)).unwrap();
    large.block(Square::new(5, 5)).unwrap();
    for board in random_boards(400).chain([large]) {
        let text = exported(&board, Export::Board);
        let read = BoardFile::read(text.as_bytes(), None).unwrap().board;
        assert!(read.size() == board.size() && read.given().eq(board.given()), "{text}");
        assert!(read.blocked().eq(board.blocked()) && read.rules() == board.rules(), "{text}");
    }
}

#[test]
fn pictures_show_the_board_and_large_exports_are_refused() {
    assert_eq!(run("export 2 --queen a1 --block b2 --format chess").ok(), "2 · x\n1 ♛ ·\n  a b\n");
    assert!(run("export 8 --queen b4 --format svg").ok().trim_end().ends_with("</svg>"));
    run("export 1001 --format svg").fails(2, "0 to 1000");
    run("export 1001 --format opb").fails(2, "1000000 open squares");
    run("export 3001 --format dimacs").fails(2, "0 to 3000");
}

#[test]
fn cadical_agrees_and_verify_reads_its_models() {
    if !is_installed("cadical") {
        return;
    }
    let folder = tempdir().unwrap();
    for board in random_boards(120).filter(|board| board.size() > 0) {
        fs::write(folder.path().join("f.cnf"), exported(&board, Export::Dimacs)).unwrap();
        let said = output_of(folder.path(), "cadical f.cnf");
        let is_solvable = board.solve().is_some();
        assert!(said.contains(if is_solvable { "s SATISFIABLE" } else { "s UNSATISFIABLE" }), "{said}");
        if is_solvable {
            fs::write(folder.path().join("board"), exported(&board, Export::Board)).unwrap();
            fs::write(folder.path().join("model"), said).unwrap();
            assert!(run_in(folder.path(), "verify model --board board").ok().contains("1 valid"));
        }
    }
}

#[test]
fn clasp_and_veripb_both_take_a_formula() {
    if !is_installed("clasp") || !is_installed("veripb") {
        return;
    }
    let folder = tempdir().unwrap();
    for board in random_boards(60).filter(|board| board.size() > 0) {
        fs::write(folder.path().join("f.opb"), exported(&board, Export::Opb)).unwrap();
        let said = output_of(folder.path(), "clasp f.opb");
        if board.solve().is_none() {
            assert!(said.contains("s UNSATISFIABLE"), "{said}");
            assert!(board.rules() != Rules::Classic || is_accepted(&board, &board));
            continue;
        }
        fs::write(folder.path().join("board"), exported(&board, Export::Board)).unwrap();
        fs::write(folder.path().join("model"), &said).unwrap();
        assert!(run_in(folder.path(), "verify model --board board").ok().contains("1 valid"), "{said}");
    }
}

#[test]
fn a_wrong_model_is_a_fault() {
    let model =
        |first| format!("s SATISFIABLE\nv {first} -3 -4 -5 -6 -7 8\nv 9 -10 -11 -12 -13 -14 15 -16 17 0\n");
    assert!(pipe(&model("-1 2"), "verify --size 4").ok().contains("1 valid"));
    let comments = "c { 0.00  4  5 0 0\nc } 0.00  4  5 0 0\nc [ 1 3 0 2\n";
    assert!(pipe(&(comments.to_owned() + &model("-1 2")), "verify").ok().contains("1 valid"));
    for wrong in ["1 -2", "1 2", "-1 -2"] {
        assert_eq!(pipe(&model(wrong), "verify --size 4").code, 1, "{wrong}");
    }
}

#[test]
fn glpk_agrees() {
    if !is_installed("glpsol") {
        return;
    }
    let folder = tempdir().unwrap();
    for board in random_boards(120) {
        fs::write(folder.path().join("f.lp"), exported(&board, Export::Lp)).unwrap();
        let said = output_of(folder.path(), "glpsol --lp f.lp --output report");
        let report = fs::read_to_string(folder.path().join("report")).expect(&said);
        let status = if board.solve().is_some() { "INTEGER OPTIMAL" } else { "INTEGER EMPTY" };
        assert!(report.contains(status), "{board:?}: {report}");
        fs::remove_file(folder.path().join("report")).unwrap();
    }
}

/// Whether VeriPB accepts the proof that `refuted` has no solution as one about `claimed`.
fn is_accepted(refuted: &Board, claimed: &Board) -> bool {
    let folder = tempdir().unwrap();
    let mut proof = Vec::new();
    assert_eq!(Solver::new(refuted.clone()).prove(&mut proof), Ok(None));
    fs::write(folder.path().join("p.pbp"), proof).unwrap();
    fs::write(folder.path().join("f.opb"), exported(claimed, Export::Opb)).unwrap();
    output_of(folder.path(), "veripb f.opb p.pbp").contains("s VERIFIED UNSATISFIABLE")
}

fn open_where(n: usize, mut is_open: impl FnMut(usize, usize) -> bool) -> Board {
    let mut board = Board::new(n).unwrap();
    for square in (0..n * n).map(|at| Square::new(at / n, at % n)) {
        if !is_open(square.row, square.column) {
            board.block(square).unwrap();
        }
    }
    board
}

#[test]
fn every_no_has_an_accepted_proof() {
    if !is_installed("veripb") {
        return;
    }
    let mut random = fastrand::Rng::with_seed(5);
    let searched: Vec<_> =
        (0..40).map(|case| open_where(12 + case % 8, |_, _| random.usize(..10) < 3)).collect();
    let reasoned = [
        // Ten rows share nine columns; one colour; and a band with too few diagonals.
        open_where(30, |row, column| row >= 10 || column < 9),
        open_where(26, |row, column| (row + column) % 2 == 0),
        open_where(30, |row, column| row.abs_diff(column) < 15),
    ];
    let boards =
        random_boards(300).filter(|board| board.rules() == Rules::Classic).chain(searched).chain(reasoned);
    let unsolvable: Vec<_> = boards.filter(|board| board.solve().is_none()).collect();
    assert!(unsolvable.len() > 150);
    unsolvable.iter().for_each(|board| assert!(is_accepted(board, board), "{board:?}"));
}

#[test]
fn a_proof_is_rejected_for_a_board_with_one_more_open_square_and_a_solution() {
    if !is_installed("veripb") {
        return;
    }
    let mut random = fastrand::Rng::with_seed(6);
    for n in 6..=16 {
        let mut board = open_where(n, |_, _| n < 12 || random.usize(..10) < 6);
        let mut opened = board.clone();
        while let Some(solution) = board.solutions().next() {
            opened = board.clone();
            board.block(solution.squares().nth(random.usize(..n)).unwrap()).unwrap();
        }
        assert!(opened.solve().is_some() && is_accepted(&board, &board) && !is_accepted(&board, &opened));
    }
}

#[test]
fn only_a_whole_proof_replaces_a_file() {
    let folder = tempdir().unwrap();
    let read = || fs::read_to_string(folder.path().join("proof")).unwrap();
    fs::write(folder.path().join("proof"), "pseudo-Boolean proof version 3.0").unwrap();
    run_in(folder.path(), "solve 8 --queen a1 --proof proof").ok();
    run_in(folder.path(), "solve 8 --queen a1 --proof new").ok();
    assert_eq!(read(), "pseudo-Boolean proof version 3.0");
    #[cfg(target_os = "linux")]
    {
        // A signal, and a disk that fills up while the proof is written.
        crate::shell(folder.path(), r#"timeout -s INT 0.1 "$0" solve 10000 --queen r1c1 --proof new"#);
        let full_disk = r#"trap '' XFSZ; ulimit -f 0; "$0" solve 6 --queen a1 --proof proof"#;
        crate::shell(folder.path(), full_disk).fails(2, "proof");
        assert_eq!(read(), "pseudo-Boolean proof version 3.0");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    for unsolvable in ["3", "6 --queen a1", "8 --queen a1,b2"] {
        assert_eq!(run_in(folder.path(), &format!("solve {unsolvable} --proof proof")).code, 1);
        assert!(read().ends_with("end pseudo-Boolean proof ;\n"));
    }
    run_in(folder.path(), "solve 3 --proof nowhere/proof").fails(2, "nowhere");
}
