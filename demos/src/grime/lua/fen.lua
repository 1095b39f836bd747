fen = Set:create("fen", {fen_wide = 0, fen_close = 1, fen_closer = 2, fen_topdown = 3})
DECK, SPHERE = 0.4, 2

function fen:add(name, costume, x, y, z)
    local actor = Actor:create(name, costume)
    actor:put_in_set(self)
    actor:setpos(x, y, z)
    return actor
end

function fen:enter()
    raft = self:add("raft", "raft.cos", 0, 0, 0)
    pole = self:add("pole", "pole.cos", 0, 0, 0)
    bowl = self:add("bowl", "bowl.cos", 8.9, 1.28, 9.6)
    twist = self:add("twist", "twist.cos", 0, 0, 0)
    beacon = self:add("beacon", nil, 1.2, 2.12, 1.2)
    wren = Actor:create_person("wren", "wren.cos", MakeColor(255, 240, 200), 0.6)
    moss = Actor:create_person("moss", "moss.cos", MakeColor(170, 230, 140), 0.3)
    wren:put_in_set(self)
    moss:put_in_set(self)
    moss:setpos(5.4, DECK, 6.5)
    moss:follow_boxes()
    SetActorCollisionMode(moss.handle, SPHERE)
    SetActorCollisionScale(moss.handle, 0.4)
    SetActorCollisionScale(wren.handle, 0.4)
    SetSelectedActor(wren.handle)

    -- The pole hangs from Wren, who hangs from the raft.
    wren:attach(raft, nil, 0, 0.2, -0.1)
    pole:attach(wren, "wrist_r", 0, -0.05, 0)
    twist:attach(bowl, nil, 0, 0.14, 0)
    self:add("glimmer", "firefly.cos", 0, 0, 0):attach(raft, nil, -0.55, 1.02, 0.8)

    voyage = 0
    start_script(float_raft)
    start_script(pace)
    local count = 0
    while count < 14 do
        start_script(flit, self:add("firefly", "firefly.cos", 0, 0, 0), -5 + count * 1.2, random() * 9 - 1)
        count = count + 1
    end
    PlayLoadedSound(LoadSound("night"), TRUE, 55)
    ImSetState(1)
end

-- `voyage` runs from 0, out in the fen, to 1 at the dock.
function float_raft()
    local swell = 0
    while TRUE do
        swell = mod(swell + PerSecond(80), 720)
        local left = 1 - voyage
        raft:setpos(-1.5 - 4.2 * left, 0.015 * sin(swell), 1.6 * left * left)
        raft:setrot(0.8 * sin(swell / 2), 90 + 35 * left, 0)
        local x, y, z = raft:getpos()
        SetLightPosition("raft", x + 0.8, 1.2, z - 0.6)
        break_here()
    end
end

function pace()
    while TRUE do
        moss:walk_to(5.4, DECK, 2.2)
        sleep_for(500)
        moss:walk_to(5.4, DECK, 6.5)
        sleep_for(500)
    end
end

-- It is called for each of the two who meet.
function system.collisionHandler(one, other)
    if one == moss.handle and other == wren.handle and not IsMessageGoing(one) then
        SayLine(one, "/moss06/")
    end
end

function flit(fly, x, z)
    local angle, speed = random(360), 14 + random(16)
    SetActorGlobalAlpha(fly.handle, 2)
    SetActorScale(fly.handle, 0.28)
    while TRUE do
        angle = mod(angle + PerSecond(speed), 360)
        fly:setpos(x + sin(angle), 1.5 + 0.6 * sin(angle * 2 + x * 50), z + cos(angle * 3) * 0.5)
        SetActorGlobalAlpha(fly.handle, 0.5 + 0.49 * sin(angle * 5))
        break_here()
    end
end

-- The chores call these.
function footfall() PlaySound("step", 20 + random(15)) end
function splash() PlaySoundFrom("splash", -3, 0, 0, 70) end

function take_twist()
    twist:detach()
    twist:attach(wren, "wrist_l", 0, -0.1, 0.03)
end
