function work()
  local total = 0
  for i = 1, 1500000 do
    total = (total + i * 3) % 1000003
  end
  return total
end
