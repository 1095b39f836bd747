on work
  total = 0
  repeat with round = 1 to 2000
    row = ""
    repeat with i = 1 to 40
      row = row & "cell " & i & ","
    end repeat
    total = total + row.length
  end repeat
  return total
end
