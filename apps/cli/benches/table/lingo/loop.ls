on work
  total = 0
  repeat with i = 1 to 1500000
    total = (total + i * 3) mod 1000003
  end repeat
  return total
end
