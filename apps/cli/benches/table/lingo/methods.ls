on work
  walker = script("Walker").new(3)
  total = 0
  repeat with i = 1 to 300000
    walker.walk()
    total = (total + walker.position()) mod 1000003
  end repeat
  return total
end

-- parent Mover
property place

on new me
  place = 0
  return me
end

on advance me, distance
  place = (place + distance) mod 640
end

on position me
  return place
end

-- parent Walker
property ancestor, stride

on new me, pace
  ancestor = script("Mover").new()
  stride = pace
  return me
end

on walk me
  me.advance(stride)
end
