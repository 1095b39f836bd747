on choose list
  repeat with i = 1 to list.count
    case list[i] of
      1, 2:
        list.add(i)
      "a":
        exit repeat
      otherwise:
        list.size = the name of member i of castLib 2
        list[i] = list.rows.count
        list.rows[2].char[1..3] = "abc"
        put "x" after name.word[2]
    end case
  end repeat
end
