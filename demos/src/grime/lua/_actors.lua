Actor = {}

function Actor:create(name, costume)
    local actor = {parent = self, handle = LoadActor(name)}
    SetActorSortOrder(actor.handle, 5)
    actor:set_wear_chore(costume)
    return actor
end

-- Someone who walks, talks and casts a shadow.
function Actor:create_person(name, costume, colour, walk_rate)
    local actor = self:create(name, costume)
    local handle = actor.handle
    SetActorRestChore(handle, "rest", "person.cos")
    SetActorWalkChore(handle, "walk", "person.cos")
    SetActorTurnChores(handle, "shuffle", "shuffle", "person.cos")
    SetActorTalkChore(handle, 1, "mouth_wide", "person.cos")
    SetActorTalkChore(handle, 7, "mouth_round", "person.cos")
    SetActorHead(handle, "head", 0, 0.15, 0)
    SetActorTalkColor(handle, colour)
    SetActorWalkRate(handle, walk_rate)
    SetActorTurnRate(handle, 170)
    return actor
end

function Actor:put_in_set(set) PutActorInSet(self.handle, set.file) end
function Actor:setpos(x, y, z) PutActorAt(self.handle, x, y, z) end
function Actor:setrot(pitch, yaw, roll) SetActorRot(self.handle, pitch, yaw, roll) end
function Actor:getpos() return GetActorPos(self.handle) end
function Actor:getworldpos() return GetActorWorldPos(self.handle) end
function Actor:getrot() return GetActorRot(self.handle) end
function Actor:detach() DetachActor(self.handle) end
function Actor:stop_moving() ActorStopMoving(self.handle) end
function Actor:stop_all_chores() StopActorChores(self.handle) end
function Actor:is_in(sector) return IsActorInSector(self.handle, sector) end
function Actor:look_at(other) ActorLookAt(self.handle, other and other.handle) end

function Actor:attach(holder, joint, x, y, z)
    AttachActor(self.handle, holder.handle, joint)
    self:setpos(x, y, z)
    self:setrot(0, 0, 0)
end

function Actor:follow_boxes()
    SetActorFollowBoxes(self.handle, TRUE)
    ActorActivateShadow(self.handle, 1, "moonlight")
end

-- With no costume the actor has no body, and vanishes.
function Actor:set_wear_chore(costume)
    self:stop_all_chores()
    if costume then PlayActorChore(self.handle, "wear_default", costume, 1) end
end

function Actor:play_chore(name, looping)
    return PlayActorChore(self.handle, name, "person.cos", looping, 0.2)
end

function wait_for_chore(chore)
    while IsChorePlaying(chore) do break_here() end
end

function Actor:walk_to(x, y, z)
    WalkActorTo(self.handle, x, y, z)
    while IsActorMoving(self.handle) do break_here() end
end

function Actor:turn_to(other)
    while TurnActorTo(self.handle, other.handle) do break_here() end
end

function Actor:say_line(line)
    SayLine(self.handle, line)
    while IsMessageGoing(self.handle) do break_here() end
end

function Actor:distance_to(other)
    local x, y, z = self:getworldpos()
    local other_x, other_y, other_z = other:getworldpos()
    return sqrt((x - other_x) ^ 2 + (z - other_z) ^ 2)
end
