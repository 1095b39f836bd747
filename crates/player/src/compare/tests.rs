use super::*;

const TRACE: &str = r#"{"format":"greenroom-trace","version":1}
{"tick":2,"picture":"aa","state":{"player":{"y":668,"heading":4095},"camera":{"eye":{"y":1}},"won":false}}
{"tick":4,"picture":"bb","state":{"player":{"y":544.5,"heading":10},"camera":{"eye":{"y":1}},"won":true}}"#;

fn first_difference(other: &str, settings: Settings) -> Result<Option<(i64, String)>> {
    let comparison =
        compare(&Recording::read(TRACE.as_bytes())?, &Recording::read(other.as_bytes())?, &settings)?;
    Ok(comparison.first_difference().map(|(tick, field)| (tick, field.to_owned())))
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    for table in [
        "tick,player.y,won\n2,668,0\n4,VALUE.5,1\n",
        "\u{feff}Jump, level 1\r\n\r\nTick;Y;Won\r\n2;668,0;FALSE\r\n4;VALUE,5;\r\n;;\r\n",
        "frame\ty\r2\t\r4\tVALUE.50\r",
        "tick,y,won\n2,#N/A,n/a\n4,VALUE.5,1\n",
        "tick,y\nn,units\n2,668\n4,VALUE.5\n",
        "sep=,\ny,tick\n668,2\n\"VALUE,5\",4\n",
        "t   y\n2   0x29c\n4   VALUE.5\n",
    ] {
        assert_eq!(
            first_difference(&table.replace("VALUE", "544"), Settings::default()),
            Ok(None),
            "{table}"
        );
        assert_eq!(
            first_difference(&table.replace("VALUE", "545"), Settings::default()),
            Ok(Some((4, "player.y".into()))),
            "{table}"
        );
    }
}

#[test]
fn settings_line_up_and_loosen() {
    let table = "frame,y,heading,won\n0,669,1,7\n1,544,10,7\n";
    let lined_up =
        Settings { tick_scale: Some(2), offset: 2, ignored: vec!["won".into()], ..Settings::default() };
    let loose = Settings { tolerances: vec![("y".into(), 1.0), ("heading".into(), 2.0)], ..lined_up.clone() };
    assert_eq!(first_difference(table, lined_up), Ok(Some((2, "player.y".into()))));
    assert_eq!(first_difference(table, loose.clone()), Ok(Some((2, "player.heading".into()))));
    assert_eq!(
        first_difference(table, Settings { wraps: vec![("heading".into(), 4096.0)], ..loose }),
        Ok(None)
    );
}

#[test]
fn two_traces_differ_first_in_their_state() {
    assert_eq!(first_difference(TRACE, Settings::default()), Ok(None));
    assert_eq!(
        first_difference(&TRACE.replace("bb", "cc").replace(",\"won\":true", ""), Settings::default()),
        Ok(Some((4, "won".into())))
    );
}

#[test]
fn what_cannot_be_compared_is_named() {
    for (table, cause) in [
        ("tick,z\n2,1\n", "no field"),
        ("tick,y\n3,1\n", "no tick"),
        ("tick,y\n2,\"1,234\"\n", "thousands"),
        ("tick,y\n2,1,5\n", "line 2"),
        ("tick;y\n2;5.120\n", "thousands"),
        ("tick\ty\n2\t5.120\n4\t1.234,5\n", "thousands"),
        ("tick,y,won\n2,668,\n", "won has no value"),
        ("tick,y\n2,668\n4f,1\n", "line 3: \"4f\" is no tick"),
        ("tick,y\n2,668\n,1\n", "line 3"),
        ("tick,y,note\n2,668,\"up\n4,1,\n", "line 2 opens a quote"),
        ("tick,y\n2,668\n6,1\n", "A is cut short: it lacks tick 6"),
        (TRACE.rsplit_once('\n').unwrap().0, "B is cut short: it lacks tick 4"),
        (&TRACE.replace("\"version\":1", "\"version\":2"), "newer release"),
    ] {
        assert!(
            first_difference(table, Settings::default()).unwrap_err().to_string().contains(cause),
            "{table}"
        );
    }
}
