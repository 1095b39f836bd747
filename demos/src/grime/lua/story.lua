function remark()
    sleep_for(700)
    wren:say_line("/wren01/")
    wren:say_line("/wren02/")
end

function opening()
    banner("/title/")
    hint("pole")
    start_script(remark)
    local stroke, speed = wren:play_chore("pole", TRUE), 0
    while voyage < 1 do
        if GetControlState(keys.KEY_UP) then
            PlayChore(stroke)
            speed = min(speed + PerSecond(0.3), 0.3)
        elseif stroke_begun then
            PauseChore(stroke)
            speed = max(speed - PerSecond(0.2), 0)
        end
        voyage = min(voyage + PerSecond(speed), 1)
        if voyage > 0.6 then banner(nil) end
        break_here()
    end
    PauseChore(stroke)
    hint("land")
    repeat until next_key() == keys.KEY_RETURN
    hint(nil)
    StopChore(stroke, 0.3)
    wait_for_chore(wren:play_chore("stoop"))
    wren:detach()
    wren:walk_to(0.2, DECK, 0)
    start_script(explore)
end

-- The pole leaves Wren's hand and lies on the raft.
function drop_pole()
    pole:detach()
    pole:attach(raft, nil, 0.5, 0.24, 0)
    pole:setrot(90, 4, 0)
    PlaySound("step", 70)
end

-- What ENTER would do here, and its hint.
function thing_in_reach()
    if wren:is_in("at_beacon") then
        return try_beacon, wren.fiery and "breathe"
    elseif wren:is_in("at_bowl") then
        return eat_twist, knows_recipe and not twist_eaten and "eat"
    elseif wren:distance_to(moss) < 2.2 then
        return talk_to_moss, not knows_recipe and "talk"
    end
    return function() wren:say_line("/wren11/") end
end

-- The hint for what comes next, and where that is.
function goal()
    if beacon_lit then
        return "won", 0.4, 0
    elseif twist_eaten then
        return "back", 1.2, 0.1
    elseif knows_recipe then
        return "bowl", 8.3, 9.4
    end
    return "moss", 4.6, 3.8
end

function explore()
    wren:follow_boxes()
    while TRUE do
        local action, prompt = thing_in_reach()
        local advice, x, z = goal()
        hint(prompt or advice)
        steer(wren)
        local key = next_key()
        if key == keys.KEY_SPACE then
            WalkActorTo(wren.handle, x, DECK, z)
        elseif key == keys.KEY_RETURN then
            wren:stop_moving()
            SetActorTimeScale(wren.handle, 1)
            hint(nil)
            action()
        end
    end
end

function talk_to_moss()
    -- Unless his walk really stops, he turns and goes on backwards.
    stop_script(pace)
    moss:stop_moving()
    moss:look_at(wren)
    wren:look_at(moss)
    SayLine(wren.handle, "/wren03/")
    local x, y, z = moss:getpos()
    wren:walk_to(4.4, DECK, z - 0.7)
    start_script(moss.turn_to, moss, wren)
    wren:turn_to(moss)
    while IsMessageGoing() do break_here() end
    moss:say_line("/moss01/")
    local lines, chosen = {"/wren04/", "/wren05/", "/wren06/"}, nil
    repeat
        chosen = choose(lines)
        wren:say_line(lines[chosen])
        moss:play_chore("point")
        if chosen == 1 then
            moss:say_line("/moss02/")
            moss:say_line("/moss03/")
            knows_recipe = TRUE
        else
            moss:say_line(chosen == 2 and "/moss04/" or "/moss05/")
        end
    until chosen ~= 2
    moss:look_at(nil)
    wren:look_at(nil)
    start_script(pace)
end

function eat_twist()
    if twist_eaten or not knows_recipe then
        return wren:say_line(twist_eaten and "/wren12/" or "/wren07/")
    end
    wren:walk_to(8.3, DECK, 9.4)
    wren:turn_to(bowl)
    local eating = wren:play_chore("eat_twist")
    sleep_for(800)
    SetActorRot(wren.handle, 0, 170, 0, TRUE)
    wait_for_chore(eating)
    catch_fire()
    wren:say_line("/wren08/")
end

function catch_fire()
    twist:set_wear_chore(nil)
    wren:set_wear_chore("wren_fiery.cos")
    twist_eaten, wren.fiery = TRUE, TRUE
    breath = fen:add("breath", "flame.cos", 0, 0, 0)
    SetActorScale(breath.handle, 0.3)
    breath:attach(wren, "head", 0, 0.1, 0.24)
    PlaySound("whoosh", 50)
end
