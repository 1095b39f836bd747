function work()
  local total = 0
  for round = 1, 2000 do
    local row = ""
    for i = 1, 40 do
      row = row .. "cell " .. i .. ","
    end
    total = total + #row
  end
  return total
end
