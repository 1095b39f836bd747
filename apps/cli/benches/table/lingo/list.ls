on work
  cells = []
  repeat with i = 1 to 1000
    cells.append(i)
  end repeat
  repeat with round = 1 to 800
    repeat with i = 2 to 1000
      cells[i] = (cells[i] + cells[i - 1]) mod 9973
    end repeat
  end repeat
  return cells[1000]
end
