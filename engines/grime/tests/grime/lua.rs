//! The language and its library. Expected values follow Lua 3.1's manual and C's `printf`.

use crate::fixtures::run_lua;

#[track_caller]
fn assert_prints(cases: &[(&str, &str)]) {
    for (script, expected) in cases {
        assert_eq!(run_lua(script), *expected, "{script}");
    }
}

#[test]
fn numbers_are_32_bit_floats() {
    assert_prints(&[
        (
            "print(16777216 + 1, 1 / 3, 1e10, 2^-2, -2^2, 2^3^2, 0.00001, '10' + 1, 1 .. 2)",
            "16777216 0.333333 1e+10 0.25 -4 512 1e-05 11 12",
        ),
        (
            "print(sin(30), atan2(1, 1), mod(-7, 3), floor(-1.5), max(1, 9, 3), tonumber('ff', 16), tonumber('x'))",
            "0.5 45 -1 -2 9 255 nil",
        ),
        ("print(1 < 2, 'a' >= 'b', 1 == '1', not nil, 1 or nil and 2)", "1 nil nil 1 2"),
    ]);
}

#[test]
fn calls_give_many_results_only_to_assignments_and_returns() {
    assert_prints(&[
        (
            "function f() return 1, 2 end function g() return 0, f() end local a, b, c, d = g() print(a, b, c, d, f())",
            "0 1 2 nil 1",
        ),
        ("function f(a, ...) print(a, arg.n, arg[2]) end f() f(1, 2, 3)", "nil 0 nil 1 2 3"),
        ("t = {} t.x, y, t[1] = 1, 2, 3 t.x, y = y, t.x print(t.x, y, t[1])", "2 1 3"),
        (
            "t = {10, 20; n = 2} function t:get(i) return self[i] end print(t:get(2), call(max, t), call(t.get, {t, 1}, 'p').n)",
            "20 20 1",
        ),
    ]);
}

#[test]
fn upvalues_are_copied_when_the_closure_is_made() {
    assert_prints(&[(
        "g = 1 function m(a) local b = 2 local f = function() return %a .. %b .. %g end b = 9 return f end f = m(0) g = 7 print(f())",
        "021",
    )]);
    let error = greenroom_grime::script::compile(
        b"local a\nfunction f() return a end",
        "t.lua",
        greenroom_grime::script::Lines::Kept,
    );
    assert!(error.unwrap_err().to_string().starts_with("t.lua: line 2: cannot access `a'"));
}

#[test]
fn tag_methods_and_fallbacks() {
    assert_prints(&[
        (
            "k = newtag() t = {} settag(t, k)
            settagmethod(k, 'add', function(a, b, name) return name .. b end)
            settagmethod(k, 'settable', function(t, i, v) rawsettable(t, i, v * 2) end)
            settagmethod(k, 'function', function(self, x) return self.v + x end)
            settagmethod(k, 'lt', function() return 'less' end)
            t.v = 4 print(t + 1, t.v, t(1), t < 1, tag(t) == k)",
            "add1 8 9 less 1",
        ),
        (
            "setfallback('index', function(t, i) return i ~= 'parent' and t.parent and t.parent[i] end) a = {f = function(self) return self.x end} b = {parent = a, x = 5} print(b:f(), b.no)",
            "5 nil",
        ),
        (
            "settagmethod(tag(nil), 'getglobal', function(name) return name end) print(unset, rawgetglobal('unset'))",
            "unset nil",
        ),
        ("settagmethod(tag(1), 'add', print)", "!t.lua:1: cannot change tag method `add' for tag -1"),
    ]);
}

#[test]
fn strings() {
    assert_prints(&[
        (
            "print(strsub('hello', 2, -2), strrep('ab', 2), strupper('a'), ascii('A'), strlen([[a[[b]]]]), '\\65')",
            "ell abab A 65 6 A",
        ),
        (
            "local a, b, k, v = strfind('x key = 12;', '(%a%a*)%s*=%s*(%d*)') print(a, b, k, v, strfind('a+b', 'a+b'), strfind('a.b', '.', 1, 1))",
            "3 10 key 12 1 2",
        ),
        (
            "print(gsub('hello world', '(%w%w*)', '<%1>'), gsub('abc', '', '-'), gsub('aaa', 'a', 'b', 2), gsub('f(a(b))c', '%b()', ''))",
            "<hello> <world> -a-b-c- bba fc",
        ),
        (
            "local s, n = gsub('a=1, b=2', '(%a)=(%d)', function(k, v) return v .. k end) print(s, n, gsub('<a><b>', '<.->', 'x'))",
            "1a, 2b 2 xx",
        ),
        (
            "write(format('%5.2f|%-3d|%03d|%x|%e|%g|%q|%.2s|%%|%c', 3.14159, 7, -5, 255, 1234.5, 1e-5, 'a\"', 'abc', 65), format('%2$s%1$s', 'a', 'b'))",
            "3.14|7 |-05|ff|1.234500e+03|1e-05|\"a\\\"\"|ab|%|Aba",
        ),
        (
            "writeto('f') write('one\\ntwo 3') writeto() readfrom('f') print(read(), read('%a*{ }'), read('.*'), read())",
            "one two 3 nil",
        ),
    ]);
}

#[test]
fn the_preprocessor() {
    assert_prints(&[(
        "$if print\nwrite(1)\n$else\nwrite(2)\n$end\n$ifnot absent\nwrite(3)\n$end\n$endinput\n?",
        "13",
    )]);
}

#[test]
fn a_table_can_be_cleared_while_it_is_traversed() {
    assert_prints(&[(
        "t = {1, 2, 3; a = 4} s = 0 foreach(t, function(k, v) s = s + v t[k] = nil end) print(s, next(t, nil))",
        "10 nil",
    )]);
}

#[test]
fn a_new_task_runs_right_after_its_starter_in_the_same_frame() {
    assert_prints(&[
        (
            "function f(n) write(n) break_here() write(n) end start_script(f, 'a') start_script(f, 'b') write('m') break_here() write('M')",
            "mbaMba",
        ),
        (
            "function f() while 1 do write('x') break_here() end end t = start_script(f) break_here() pause_script(t) break_here() unpause_script(t) break_here() print(find_script(f) == t, identify_script(t) == f) stop_script(f)",
            "xx1 1",
        ),
        (
            "n = 0 function f() while 1 do n = n + 1 break_here() end end start_script(f) sleep_for(100) stop_script(f) print(n, start_script(5))",
            "7 nil",
        ),
    ]);
}

#[test]
fn a_task_yields_from_any_depth() {
    let script = "function pause(x) write(x) break_here() return x end
        start_script(function() while not done do write('.') break_here() end end)
        setfallback('index', function(t, i) return pause(i) end)
        local t = {} local x = t.a
        foreach({1}, function() pause('b') end) dostring('pause(\"c\")') call(pause, {'d'; n = 1}, 'x') gsub('e', '(e)', pause)
        done = 1";
    assert_eq!(run_lua(script), "a.b.c.d.e.");
}

#[test]
fn an_error_ends_only_its_task_with_file_and_line() {
    assert_prints(&[
        (
            "start_script(function()\nbreak_here()\nabsent(1)\nwrite('no') end)\nsleep_for(50) write('alive')",
            "alive !t.lua:3: call expression not a function (`absent' is nil)",
        ),
        (
            "print(dostring('return 1 + {}'), call(error, {'hidden'}, 'x', nil), call(error, {'told'}, 'x', write))",
            "toldnil nil nil !(string):1: unexpected type in arithmetic operation",
        ),
        ("function f() f() end f()", "!t.lua:1: stack overflow"),
        ("s = 'x' while 1 do s = s .. s end", "!t.lua:1: string too long"),
    ]);
}

#[test]
fn a_runaway_task_is_stopped_and_the_others_go_on() {
    let printed = run_lua("start_script(function() while 1 do end end) break_here() write('alive')");
    assert_eq!(printed, "alive !t.lua:1: stopped after running too long without a break_here");
}

#[test]
fn garbage_is_collected_and_what_is_held_survives() {
    let script = "keep = {} local i = 0
        while i < 40000 do local s = 'n' .. i keep[mod(i, 10)] = function() return %s end i = i + 1 end
        print(keep[3](), GetMemoryUsage() < 300000)";
    assert_eq!(run_lua(script), "n39993 1");
}
