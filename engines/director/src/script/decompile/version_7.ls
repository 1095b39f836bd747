on choose list
  repeat with i = 1 to list.count
    case list[i] of
      1, 2:
        list.add(i)
      "a":
        exit repeat
      otherwise:
        set list.size = the name of member i of castLib 2
    end case
  end repeat
end
