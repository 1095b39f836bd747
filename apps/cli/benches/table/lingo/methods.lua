local Mover = {}
Mover.__index = Mover

function Mover:advance(distance)
  self.place = (self.place + distance) % 640
end

function Mover:position()
  return self.place
end

local Walker = setmetatable({}, Mover)
Walker.__index = Walker

function Walker.new(pace)
  return setmetatable({ place = 0, stride = pace }, Walker)
end

function Walker:walk()
  self:advance(self.stride)
end

function work()
  local walker = Walker.new(3)
  local total = 0
  for i = 1, 300000 do
    walker:walk()
    total = (total + walker:position()) % 1000003
  end
  return total
end
