function work()
  local cells = {}
  for i = 1, 1000 do
    cells[#cells + 1] = i
  end
  for round = 1, 800 do
    for i = 2, 1000 do
      cells[i] = (cells[i] + cells[i - 1]) % 9973
    end
  end
  return cells[1000]
end
