use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::read::square::SquareName;
use super::read::{BoardFile, Claim, Reader, Stated};
use super::write::{Format, Style};
use crate::base::decode::read_text;
use crate::base::square::Square;
use crate::board::Board;
use crate::search::solve::random_solution;

mod damage;
mod shapes;

const FORMATS: [Format; 6] =
    [Format::Grid, Format::Compact, Format::Board, Format::Jsonl, Format::Fen, Format::Chess];

type Outcome = Result<Vec<Result<Vec<u32>, String>>, String>;

/// The boards are taken to be all that there are. A claim that is then wrong or in doubt comes last, as a fault.
fn collect(mut reader: Reader) -> Outcome {
    let boards = reader.by_ref().map(|entry| {
        entry.map(|entry| entry.columns.map_err(|flaw| flaw.to_string())).map_err(|error| error.to_string())
    });
    let boards: Vec<_> = boards.collect::<Result<_, _>>()?;
    let claims = reader.claims().unwrap();
    let is_right =
        |claim: &Claim| matches!(claim.stated, Stated::Total { value, .. } if value == claim.shown);
    let objection = |claim: &Claim| match &claim.stated {
        Stated::Total { value, .. } => (!is_right(claim)).then(|| format!("a total of {value}")),
        Stated::Unknown(numbers) if numbers.is_empty() || numbers.contains(&Some(claim.shown)) => None,
        Stated::Unknown(_) => {
            (!claims.iter().any(is_right)).then(|| format!("line {}: {}", claim.line, claim.quoted))
        }
    };
    Ok(boards.into_iter().chain(claims.iter().filter_map(objection).map(Err)).collect())
}

fn read(bytes: &[u8]) -> Outcome {
    collect(Reader::new(bytes).unwrap())
}

/// The text as editors and other systems save it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut all = vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
    ];
    let texts = [
        text.to_owned(),
        marked,
        text.replace('\n', "\r"),
        text.replace('\n', "  \n\n"),
        text.replace(' ', "\t"),
        text.to_lowercase(),
        text.to_uppercase().replace("\\N", "\\n"),
        format!("My N-Queens puzzle, 12/25/2026\n=========\n\n{text}"),
        format!("# Queens and/or blocks\n------------\n{}", text.trim_end()),
    ];
    all.extend(texts.map(String::into_bytes));
    all
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_text_format_round_trips(n in prop_oneof![1..2usize, 4..14usize, 60..130usize], boards in 1..4u64, base in 0..2u32, seed: u32) {
        let solutions: Vec<_> = (0..boards).map(|i| random_solution(n, u64::from(seed) + i).unwrap().unwrap().0).collect();
        let expected = Ok(solutions.iter().cloned().map(Ok).collect());
        for format in FORMATS {
            let mut text = Vec::new();
            solutions.iter().zip(1..).for_each(|(columns, number)| Style::new(format).base(base).append(number, columns, &mut text));
            let reader = || Reader::new(&text[..]).unwrap();
            // A lone number is a board only at a given size.
            let reader = || if n == 1 && format == Format::Compact { reader().size(1) } else { reader() };
            prop_assert_eq!(&collect(reader()), &expected, "{:?}", format);
            prop_assert_eq!(&collect(reader().strict(true)), &expected, "{:?}", format);
            prop_assert_eq!(&collect(reader().format(format).base(base)), &expected, "{:?}", format);
        }
    }
}

#[test]
fn solutions_read_as_other_programs_print_them() {
    let both_solutions_of_4 = [
        "1 3 0 2\n2 0 3 1\n",
        "Project 2, due December 25, 2026\nID: 20261234\nEnter N: 1 3 0 2\n2 0 3 1\nFound 2 solutions\n",
        "Ingrese N: [1, 3, 0, 2]\n[2, 0, 3, 1]\nTime (ms): 12\nBacktracks: 9\nAnzahl: 2\nFrobs: 17\n",
        "Size? 4\nSolution 1 of 2: 1-3-0-2\nSolution 2 of 2: 2-0-3-1\n0.0012\n",
        "1. 1 -> 3 -> 0 -> 2\n2. 2 -> 0 -> 3 -> 1\nThere are 2 ways to place 4 queens.\n",
        "array([1, 3, 0, 2])\narray([2, 0, 3, 1])\nreal 0m0.012s\n",
        "r1c2 r2c4 r3c1 r4c3\nr1c3 r2c1 r3c4 r4c2\n",
        "Queen 1 at (0, 1)\nQueen 2 at (1, 3)\nQueen 3 at (2, 0)\nQueen 4 at (3, 2)\n\n\
         Queen 1 at (0, 2)\nQueen 2 at (1, 0)\nQueen 3 at (2, 3)\nQueen 4 at (3, 1)\n",
        "#1\n⬜👑⬜⬛\n⬛⬜⬛👑\n👑⬛⬜⬛\n⬛⬜👑⬜\n#2\n⬜⬛👑⬛\n👑⬜⬛⬜\n⬜⬛⬜👑\n⬛👑⬛⬜\n",
        "Colours\n🟦 🔴 🟦 🟦\n🟦 🟦 🟦 🔴\n🔴 🟦 🟦 🟦\n🟦 🟦 🔴 🟦\n\n🟦 🟦 🔴 🟦\n🔴 🟦 🟦 🟦\n🟦 🟦 🟦 🔴\n🟦 🔴 🟦 🟦\n",
        "[False, True, False, False]\n[False, False, False, True]\n[True, False, False, False]\n[False, False, True, False]\n\
         [False, False, True, False]\n[True, False, False, False]\n[False, False, False, True]\n[False, True, False, False]\n",
        "  | Q |   |  \n  |   |   | Q\nQ |   |   |  \n  |   | Q |  \n\n  |   | Q |  \nQ |   |   |  \n  |   |   | Q\n  | Q |   |  \nDone\n",
        "  A B C D\n0 . Q . .\n1 . . . Q\n2 Q . . .\n3 . . Q .\n  A B C D\n0 . . Q .\n1 Q . . .\n2 . . . Q\n3 . Q . .\n",
        "0 Q 0 0\n0 0 0 Q\nQ 0 0 0\n0 0 Q 0\n=======\n0 0 Q 0\nQ 0 0 0\n0 0 0 Q\n0 Q 0 0\n",
        "Boxes\n┌───┬───┬───┬───┐\n│   │ ♛ │   │   │\n├───┼───┼───┼───┤\n│   │   │   │ ♛ │\n│ ♛ │   │   │   │\n│   │   │ ♛ │   │\n└───┴───┴───┴───┘\n\
         │   │   │ ♛ │   │\n│ ♛ │   │   │   │\n│   │   │   │ ♛ │\n│   │ ♛ │   │   │\n",
        "2,4,1,3\n3,1,4,2\n",
        "1.0,3.0,0.0,2.0\n2.0e+00 0.0e+00 3.0e+00 1.0e+00\n",
        "a;b;c;d\n1;3;0;2\n2;0;3;1\n",
        "\"1\",\"3\",\"0\",\"2\"\n\"2\",\"0\",\"3\",\"1\"\n",
        "(1, 3, 0, 2)\n(2, 0, 3, 1)\n",
        "[[1,3,0,2],[2,0,3,1]]",
        "[\n  [\n    1,\n    3,\n    0,\n    2\n  ],\n  [\n    2,\n    0,\n    3,\n    1\n  ]\n]\n",
        "4\n1302\n2031\n",
        "[\"2413\", \"3142\"]",
        "Enter number of Queens:2 4 1 3 \n3 1 4 2 \nFound 2 solutions in 0.01 s (1 thread)\n",
        "1Q2/3Q/Q3/2Q1 w - - 0 1\n2Q1/Q3/3Q/1Q2 w - - 0 1\n",
        "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]",
        "- Q - -\n- - - Q\nQ - - -\n- - Q -\n----\n- - Q -\nQ - - -\n- - - Q\n- Q - -\n",
        "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n\n0 0 1 0\n1 0 0 0\n0 0 0 1\n0 1 0 0\n",
        "Answer: 1\nq(2,4) q(1,2) q(4,3) q(3,1)\nAnswer: 2\nq(1,3) q(2,1) q(3,4) q(4,2)\nSATISFIABLE\n\nModels : 2\n",
        "[(0, 1), (1, 3), (2, 0), (3, 2)]\n[(0, 2), (1, 0), (2, 3), (3, 1)]\n",
        "[[[0,1],[1,3],[2,0],[3,2]],[[0,2],[1,0],[2,3],[3,1]]]",
        "{3: 2, 0: 1, 1: 3, 2: 0}\n{0: 2, 1: 0, 2: 3, 3: 1}\n",
        "{'Q1': 1, 'Q2': 3, 'Q3': 0, 'Q4': 2}\n{'Q1': 2, 'Q2': 0, 'Q3': 3, 'Q4': 1}\n",
        "[{\"row\":0,\"col\":1},{\"row\":1,\"col\":3},{\"row\":2,\"col\":0},{\"row\":3,\"col\":2}]\n\
         [{\"row\":0,\"col\":2},{\"row\":1,\"col\":0},{\"row\":2,\"col\":3},{\"row\":3,\"col\":1}]\n",
        "S = [1/2, 2/4, 3/1, 4/3] ;\nS = [1/3, 2/1, 3/4, 4/2].\n",
        "4\n2 0\n0 1\n3 2\n1 3\n0 2\n1 0\n2 3\n3 1\n",
        "Row 1: column 2\nRow 2: column 4\nRow 3: column 1\nRow 4: column 3\n\n\
         Row 1: column 3\nRow 2: column 1\nRow 3: column 4\nRow 4: column 2\n",
        "a2b4c1d3\na3b1c4d2\n2\n",
        "[1 3\n 0 2]\n[2 0 3\n 1]\n",
        "[np.int64(1), np.int64(3), np.int64(0), np.int64(2)]\n[2, 0, 3, 1]\n",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]\n[[0. 0. 1. 0.]\n [1. 0. 0. 0.]\n [0. 0. 0. 1.]\n [0. 1. 0. 0.]]\n",
        "{\n \"n\": \"4\",\n \"all\": [\n [\n \"1\",\n \"3\",\n \"0\",\n \"2\"\n ],\n [\n \"2\",\n \"0\",\n \"3\",\n \"1\"\n ]\n ]\n}",
        "{\"queens\":[1,3,0,2],\"n\":4,\"errors\":[]}\n{\"queens\":[2,0,3,1],\"n\":4,\"errors\":[]}\n",
        "Run 1 of 3\n[1, 3, 0, 2]\n[INFO] next\n[2, 0, 3, 1]\n[INFO] next\nThreads: 2, depth 3\n",
        "q0;q1;q2;q3\n1;3;0;2\n2;0;3;1\n",
        "Qs = [2, 4, 1, 3] ;\nQs = [3, 1, 4, 2].\n",
        "q = array1d(1..4, [2, 4, 1, 3]);\n----------\nq = array1d(1..4, [3, 1, 4, 2]);\n----------\n==========\n",
        "ok\t1, 3, 0, 2, \nok\t2, 0, 3, 1, \n",
        "[2 4 1 3;3 1 4 2]\n",
        "[1] 2 4 1 3\n[1] 3 1 4 2\n",
        "v <values> 1 3 0 2 </values>\nv <values> 2 0 3 1 </values>\n",
        "X O X X\nX X X O\nO X X X\nX X O X\n\nX X O X\nO X X X\nX X X O\nX O X X\n",
        "[[.Q.., ...Q, Q..., ..Q.], [..Q., Q..., ...Q, .Q..]]",
        "[[.Q.. ...Q Q... ..Q.] [..Q. Q... ...Q .Q..]]",
        "Qb4 Qd3 Qa2 Qc1\nQc4 Qa3 Qd2 Qb1\n",
        " . [Q] .  .\n .  .  . [Q]\n[Q] .  .  .\n .  . [Q] .\n\n .  . [Q] .\n[Q] .  .  .\n .  .  . [Q]\n . [Q] .  .\n",
        "[-1, 2, -3, -4, -5, -6, -7, 8, 9, -10, -11, -12, -13, -14, 15, -16]\n\
         [-1, -2, 3, -4, 5, -6, -7, -8, -9, -10, -11, 12, -13, 14, -15, -16]\n",
        "1) 1 3 0 2\n2) 2 0 3 1\n",
        "1\n2 4 1 3\n2\n3 1 4 2\n",
        "1-\n0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n2-\n0 0 1 0\n1 0 0 0\n0 0 0 1\n0 1 0 0\n",
        ".*..\n...*\n*...\n..*.\n\n..*.\n*...\n...*\n.*..\n",
        "O X O O\nO O O X\nX O O O\nO O X O\n\nO O X O\nX O O O\nO O O X\nO X O O\n",
        "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]\n\n[ ][ ][Q][ ]\n[Q][ ][ ][ ]\n[ ][ ][ ][Q]\n[ ][Q][ ][ ]\n",
        "+-+-+-+-+\n| |Q| | |\n+-+-+-+-+\n| | | |Q|\n|Q| | | |\n| | |Q| |\n+-+-+-+-+\n| | |Q| |\n|Q| | | |\n| | | |Q|\n| |Q| | |\n",
        " - N Queens Problem Using Backtracking -\n\nEnter number of Queens:\n\nSolution 1:\n\n\t1\t2\t3\t4\n\n\
         1\t-\tQ\t-\t-\n\n2\t-\t-\t-\tQ\n\n3\tQ\t-\t-\t-\n\n4\t-\t-\tQ\t-\n\nSolution 2:\n\n\t1\t2\t3\t4\n\n\
         1\t-\t-\tQ\t-\n\n2\tQ\t-\t-\t-\n\n3\t-\t-\t-\tQ\n\n4\t-\tQ\t-\t-",
    ];
    let expected = Ok(vec![Ok(vec![1, 3, 0, 2]), Ok(vec![2, 0, 3, 1])]);
    let misread = |text| {
        let bytes = as_saved(text).into_iter().find(|bytes| read(bytes) != expected)?;
        Some(format!("{:?} gave {:?}\n", String::from_utf8_lossy(&bytes).replace('\0', ""), read(&bytes)))
    };
    let failures: String = both_solutions_of_4.into_iter().filter_map(misread).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn right_solutions_in_a_shape_that_is_not_read_are_refused() {
    let both_solutions_of_4 = [
        "N = 4\nSolution 1: [1, 3, 0, 2]\nSolution 2: 2 0 3 1\nTotal: 2\n2\n",
        "b4 d3 a2 c1\nr1c3, r2c1, r3c4, r4c2\n",
        "[\".Q..\\n...Q\\nQ...\\n..Q.\", \"..Q.\\nQ...\\n...Q\\n.Q..\"]",
        "1,,3,0,2\n2,,0,3,1\n",
        "     [,1] [,2]\n[1,]    2    3\n[2,]    4    1\n[3,]    1    4\n[4,]    3    2\n",
        "Lösung 1:\n2\n4\n1\n3\nLösung 2:\n3\n1\n4\n2\n",
        ". Q . .    . . Q .\n. . . Q    Q . . .\nQ . . .    . . . Q\n. . Q .    . Q . .\n",
        ",Q,,,\n,,,Q,\nQ,,,,\n,,Q,,\n,,Q,,\nQ,,,,\n,,,Q,\n,Q,,,\n",
        "# 1 2 3 4\n1 2 4 1 3\n2 3 1 4 2\n",
        ",0,1,2,3\n0,1,3,0,2\n1,2,0,3,1\n",
        "| |1| | |\n| | | |3|\n|0| | | |\n| | |2| |\n\n| | |2| |\n|0| | | |\n| | | |3|\n| |1| | |\n",
        "1\n3\n0\n2\n2\n0\n3\n1\n",
        ",Q,,\n,,,Q\nQ,,,\n,,Q,\n,,Q,\nQ,,,\n,,,Q\n,Q,,\n",
        "1 3 0\n2 2 0\n3 1\n",
        "1 3 0 2 2 0 3 1\n",
        "[\n1 3 0 2\n2 0 3 1\n]\n",
        "1 1 3 0 2\n2 2 0 3 1\n",
        "0 1 1 3 2 0 3 2\n0 2 1 0 2 3 3 1\n",
        "0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0\n",
        "0 1 0 0\n0 0 0 2\n3 0 0 0\n0 0 4 0\n",
        "\x1b[0mo \x1b[31mo \x1b[0mo o\no o o \x1b[31mo\no \x1b[0mo o o\no o \x1b[31mo \x1b[0mo\n",
    ];
    let judged = |(text, is_strict): (&str, bool)| {
        let outcome = collect(Reader::new(text.as_bytes()).unwrap().strict(is_strict));
        outcome
            .as_ref()
            .is_ok_and(|boards| !boards.is_empty())
            .then(|| format!("{text:?} gave {outcome:?}\n"))
    };
    let cases = both_solutions_of_4.into_iter().flat_map(|text| [(text, false), (text, true)]);
    let failures: String = cases.filter_map(judged).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_damaged_solution_is_never_passed_over() {
    let damaged = [
        ("1 3 0 2\n2 0 x 1\n", "in row 3 is not"),
        ("1 3 -1 2\n2 0 3 1\n", "in row 3"),
        ("#DIV/0!,3,0,2\n2,0,3,1\n", "in row 1"),
        ("1 3 0.5 2\n2 0 3 1\n", "in row 3"),
        ("1,3,x,2\n2,0,3,1\n", "in row 3"),
        ("1 3 0 2\nSolution 2: 2 0 ? 1\n", "line 2"),
        ("1 3 0 2\n2 0 three 1\n", "in row 3"),
        ("1 3 0 2\n3 1 4 2\n", "column 4 in row 3 is off the board"),
        ("1 3 0 2\n99999999999999999999 0 3 1\n", "off the board"),
        (".Q..\n...Q\nQ...\n", "no whole one"),
        (".Q..\n....\nQ...\n..Q.\n", "row 2 has no queen"),
        (".Q..\nQ..Q\n....\n..Q.\n", "r2c1 and r2c4 share a row"),
        (".Q..\n...Q\nQ.?.\n..Q.\n", "line 1"),
        ("1Q2/3Q/Q2/2Q1\n", "row 3 has 3 squares"),
        ("b4 d3 a2 c9\n", "line 1"),
        ("2Q1/Q3/3Q/1Q2\n1Q2/3Q/Q3/;Q1\n", "FEN"),
        ("Lösung 1: 3\nLösung 2: 2 0 3 1\n", "line 1"),
        ("解 1: 3\n2 0 3 1\n", "line 1"),
        ("解 1:\n解 2:\n2 0 3 1\n", "no queens"),
        ("Lösung:\n1 3 0 2\nLösung:\n2 0 3 1\nLösung:\n", "no queens"),
        ("q(1,3) q(2,1) wall(3,4) q(4,2)\n", "line 1"),
        ("5\n2 0 3 1\n", "a total of 5"),
        ("N = 5\n2 0 3 1\n", "line 1 says 5"),
        ("[[1,3,0,2],[2,0,3,1]", "ends inside"),
        ("0 2 4 1 3\n1 3 0 2", "ends inside"),
        ("1 3 0 2\n\0", "not text"),
        ("1 3 0 2\n2 0 NaN NaN\n", "in row 3"),
        ("NaN NaN NaN NaN\n1 3 0 2\n", "NaN"),
        ("[1,3,0,2]\n[2,null,null,null]\n", "in row 2"),
        ("No. 1: 1 3 0 2\nNo. 2: -1 -1 -1 -1\n", "in row 1"),
        ("No. 1: 2413\nNo. 2: 3145\n", "column 5 in row 4"),
        ("No. 1: [1, 3, 0, 2]\nNo. 2: []\n", "no queens"),
        ("Solution 1:\n1 3 0 2\nSolution 2:\n", "no queens"),
        ("1,3,0,2\n1,3,,0,2\n", "line 2"),
        ("413\n3142\n", "short"),
        ("a2b4c1d1\n1\n", "share a row"),
        ("| |Q| | |\n| | | | |\n| | | | |\n| | | | |\n", "row 2 has no queen"),
        (".Q. \n . Q\nQ . \n .Q.\n", "line 1"),
        ("s SATISFIABLE\nv -1 2 -3 -4 -5 -6 -7 8 9 -10 -11 -12 -13 -14 15\n", "ends inside"),
        ("(\n  (define-fun b2 () Int\n    1)\n  (define-fun b1 () Int\n    3)\n)\n", "line 2"),
        ("4 2 0 5 3 1 foo 6\n0 3 6 2 5 1 4\n", "foo"),
        ("[1, 3, 0, 2]\n.Q..\n...Q\nQ...\n..Q.\n", "one format must be chosen"),
    ];
    let missed = |(text, cause): (&str, &str)| {
        let outcome = format!("{:?}", read(text.as_bytes()));
        (!outcome.contains("Err(") || !outcome.contains(cause)).then(|| format!("{text:?} gave {outcome}\n"))
    };
    let failures: String = damaged.into_iter().filter_map(missed).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_board_file_reads_the_same_however_it_was_saved() {
    let (mut queen, mut blocked) = (Board::new(4).unwrap(), Board::new(4).unwrap());
    queen.place(Square::new(0, 1)).unwrap();
    blocked.block(Square::new(2, 3)).unwrap();
    let mut both = queen.clone();
    both.block(Square::new(2, 3)).unwrap();
    let files = [
        (".Q..\n....\n...x\n....\n", &both),
        ("4\n- Q - -\n- - - -\n- - - *\n- - - -\n", &both),
        ("_,Q,_,_\n_,_,_,_\n_,_,_,#\n_,_,_,_\n", &both),
        ("----\n----\n---x\n----\n", &blocked),
        ("Puzzle 1 v 2\n....\n....\n...x\n....\n", &blocked),
        ("+-------+\n|.|Q|.|.|\n|.|.|.|.|\n|.|.|.|.|\n|.|.|.|.|\n+-------+\n", &queen),
        (",Q,,\n,,,\n,,,x\n,,,\n", &both),
        (";a;b;c;d\n4;;Q;;\n3;;;;\n2;;;;#\n1;;;;\n", &both),
        ("+-+-+-+-+\n| |Q| | |\n+-+-+-+-+\n| | | | |\n| | | |#|\n| | | | |\n+-+-+-+-+\n", &both),
        ("4 . Q . . 4\n3 . . . . 3\n2 . . . x 2\n1 . . . . 1\n  a b c d\n", &both),
        ("[\".Q..\",\n \"....\",\n \"...x\",\n \"....\"]\n", &both),
        (",Q,,,\n,,,,\n,,,x,\n,,,,\n", &both),
        ("1Q2/4/4/4 w - - 0 1\n", &queen),
        ("language ESSENCE' 1.0\nletting n = 4 $ size\nletting blocks = [[3,4],\n]\n", &blocked),
        ("letting init be [[0, 1]]\nletting n be 4\n", &queen),
    ];
    for (text, expected) in files {
        for bytes in as_saved(text) {
            let text = read_text(&bytes[..], 1 << 20).unwrap();
            assert_eq!(text.parse().as_ref(), Ok(expected), "{text:?}");
            assert_eq!(expected.to_string().parse().as_ref(), Ok(expected));
        }
    }
}

#[test]
fn parameters_read_alike_in_each_language() {
    let mut expected = Board::new(5).unwrap();
    expected.block(Square::new(0, 1)).and(expected.block(Square::new(4, 2))).unwrap();
    let files = [
        "% blocked queens\nn = 5;\nblocks = [| 1, 2\n | 5, 3 |];\n",
        "n = 5;\nblocks = array2d(1..2, 1..2, [1, 2, 5, 3]);\n",
        "{\n \"blocks\": [[0, 1], [4, 2]],\n \"n\": 5\n}\n",
        "#const n = 5.\nblock(1,2). block(5,3).\n",
        "/* two\n squares */ n = 5; %** not a block\nblocks = [| 1, 2 /* 2, 2 | */ | 5, 3 |];\n",
        "#const n=5. %* block(2,2).\n %* inner *% *% block(1,2). %* x *% block(5,3).\n",
        "```json\n{\"n\": 5, \"blocks\": [[0, 1], [4, 2]]}\n```\n",
        "// JSON with a comment\n{\"n\": 5, \"blocks\": [[0, 1], [4, 2]]}\n",
        "row(1..5). col(1..5).\nblock(1,2).\nblock(5,3).\n",
    ];
    for bytes in files.into_iter().flat_map(as_saved) {
        let file = BoardFile::read(&bytes[..], None)
            .unwrap_or_else(|error| panic!("{}: {error}", String::from_utf8_lossy(&bytes)));
        assert_eq!((&file.board, file.assumptions.len()), (&expected, 1));
    }
}

#[test]
fn a_size_alone_is_an_empty_board() {
    let files = [
        "n = 7;\n",
        "row(1..7).\n",
        "n(7).\n",
        "size = 7\n",
        "7\n",
        "% -----\nn = 7; % . Q .\n",
        "{\"n\": 7}",
    ];
    for bytes in files.into_iter().flat_map(as_saved) {
        let board = BoardFile::read(&bytes[..], None).map(|file| file.board);
        assert_eq!(board, Board::new(7), "{:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn excluded_diagonals_block_their_squares() {
    let text = "n = 4\nnumdiags = 2\ndiags = [[1, 1], [1, 0]]\n";
    let blocked = |diagonals| {
        BoardFile::read(text.as_bytes(), diagonals)
            .map(|file| file.board.blocked().map(|square| square.to_string()).collect::<Vec<_>>())
    };
    assert_eq!(blocked(None).unwrap(), ["r1c2", "r1c3", "r2c1", "r2c4"]);
    assert_eq!(blocked(Some(1)).unwrap(), ["r1c2", "r2c1"]);
    assert!(blocked(Some(3)).is_err());
    assert!(
        text.replace("[1, 0]", "[7, 0]").parse::<Board>().is_err()
            && text.replace("= 2", "= 3").parse::<Board>().is_err()
    );
}

#[test]
fn a_bad_board_file_names_the_place() {
    let files = [
        ("....\n..?.\n....\n....\n", "line 2, character 3: unknown character '?'"),
        (".K..\n....\n....\n....\n", "line 1, character 2"),
        ("....\n....\n...\n....\n", "line 3: the row has 3 cells"),
        ("...\n....\n....\n....\n", "line 1: the row has 3 cells"),
        ("....\n....\n....\n", "not square"),
        ("---\n---\n-Q-\n---\n", "not square"),
        ("1K2/4/4/4\n", "unknown character 'K' in row 1"),
        ("99999999999999999999/4\n", "past the limit"),
        ("letting n = 4\nletting blocks = [[0,1]]\n", "line 2: [0,1] is off"),
        ("letting n = 4\nletting init = [[0,1],\n[2,", "line 2"),
        ("letting n = 10001\n", "0 to 10000"),
        ("lettign init = [[0,1]]\nletting n = 4\n", "line 1: expected a statement"),
        ("letting n = 4\nletting init = [[0,1]]\nblock 2 2\n", "line 3: expected a statement"),
        (",,Q,\n", "not square"),
        (".,Q,\n.,.,\n,,\n", "size 3 if empty cells count"),
        ("A title\n\n", "found no board"),
        ("walls = 2;\nn = 4;\n", "line 1: unknown parameter"),
        ("blokc(1,2).\nrow(1..4).\n", "line 1: unknown parameter"),
        ("row(1..4). col(1..5).\n", "the same range"),
        ("row(1). row(3).\n", "leaves out"),
        ("n(4). block(1;2).\n", "line 1"),
        ("n = 4;\n/* open\nblocks = [|1,2|];\n", "line 2: the comment"),
        ("N = 5\n.Q..\n....\n....\n....\n", "line 1: the size is given as 5"),
        ("4\n0 0 2 0\n", "line 2"),
        ("1Q2/4/4/4\nblock r2c4\n", "line 2"),
        ("1Q2/4/4/4 and c2\n", "a square"),
        ("Given: c5\n8\n", "\"Given: c5\""),
        ("closed: R2C3\n....\n....\n....\n....\n", "a square"),
        ("walls at (1, 2)\n....\n....\n....\n....\n", "a row and a column"),
        ("Queen in row 2, column 3\nn = 4;\n", "a row and a column"),
        ("top: . x . .\n4\n", "line 1"),
    ];
    for (text, cause) in files {
        let error = text.parse::<Board>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?} gave {error}");
    }
}

#[test]
fn a_board_that_no_drawing_can_show_still_displays_as_itself() {
    let mut board = Board::new(3).unwrap();
    board.place(Square::new(1, 2)).and(board.block(Square::new(1, 2))).unwrap();
    for board in [board, Board::new(0).unwrap()] {
        assert_eq!(board.to_string().parse(), Ok(board));
    }
}

#[test]
fn squares_have_two_spellings() {
    let on = |text: &str, n| {
        text.parse::<SquareName>().and_then(|name| name.on(n, n)).map_err(|error| error.to_string())
    };
    for (text, n, row, column) in
        [("r1c2", 8, 0, 1), ("R8C1", 8, 7, 0), ("B4", 8, 4, 1), ("r5", 20, 15, 17), ("aa1", 30, 29, 26)]
    {
        assert_eq!(on(text, n), Ok(Square::new(row, column)));
    }
    for (text, cause) in [
        ("1,2", "ambiguous"),
        ("r0c1", "off"),
        ("i1", "off"),
        ("a9", "off"),
        ("é1", "not a square"),
        ("", "not a square"),
    ] {
        assert!(on(text, 8).unwrap_err().contains(cause), "{text}");
    }
}

/// A no-break space separates as a space does, but keeps a line off the quick path for bare lists.
#[test]
fn bare_lists_read_as_they_do_with_tokens() {
    let mut rng = fastrand::Rng::with_seed(1);
    let listing: String =
        crate::solutions(11).unwrap().take(400).map(|solution| format!("{solution}\n")).collect();
    for _ in 0..60 {
        let mut text = listing.clone();
        let at = rng.usize(text.len() * 3 / 4..text.len());
        text.replace_range(at..=at, rng.choice(["", " ", "\n", ",", "7", "100", "x", "[", ":"]).unwrap());
        let [quick, slow] = [text.clone(), text.replace(' ', "\u{a0}")].map(|text| {
            let reader = crate::Reader::new(text.as_bytes()).unwrap();
            reader.map(|entry| entry.ok().map(|entry| (entry.line, entry.columns.ok()))).collect::<Vec<_>>()
        });
        assert_eq!(quick, slow, "{}", &text[at - 30..]);
    }
}
