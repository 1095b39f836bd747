keys = system.controls
gold, pale = MakeColor(255, 208, 120), MakeColor(170, 200, 196)

function open_interface()
    SetSayLineDefaults({font = "talk.laf"})
    NewLayer("bar.til", -1, 0)
    hint_text = MakeTextObject("", {font = "talk.laf", x = 0, y = -0.88, center = TRUE, fgcolor = pale})
    foreach({"KEY_UP", "KEY_DOWN", "KEY_RETURN", "KEY_SPACE", "KEY_PERIOD", "KEY_M", "KEY_S", "KEY_L"}, function(index, name)
        EnableControl(keys[name])
    end)
end

function hint(name)
    ChangeTextObject(hint_text, name and "/hint_" .. name .. "/" or "")
end

function banner(line)
    if banner_text then KillTextObject(banner_text) end
    banner_text = line and MakeTextObject(line, {font = "title.laf", x = 0.36, y = 0.73, center = TRUE, fgcolor = gold})
end

function system.buttonHandler(key, down)
    if not down then
        return
    elseif key == keys.KEY_PERIOD then
        ShutUpActor(wren.handle)
        ShutUpActor(moss.handle)
    elseif key == keys.KEY_S and not find_script(save_menu) then
        start_script(save_menu)
    elseif key == keys.KEY_M then
        toggle_chart()
    else
        pressed = key
    end
end

-- Gives way for a frame, and returns the key that was pressed in it.
function next_key()
    pressed = nil
    break_here()
    return pressed
end

-- The view from above has no background.
function toggle_chart()
    cameraman_disabled, cameraman_box_name = not cameraman_disabled, nil
    if cameraman_disabled then fen:current_setup("fen_topdown") end
end

-- Returns the number of the chosen line.
function choose(lines)
    local chosen, key = 1, nil
    hint("choose")
    while key ~= keys.KEY_RETURN do
        local index = 1
        while lines[index] do
            local colour = index == chosen and gold or pale
            BlastText(lines[index], {font = "talk.laf", x = -0.9, y = -0.42 - index / 10, fgcolor = colour})
            index = index + 1
        end
        key = next_key()
        if key == keys.KEY_UP then chosen = max(chosen - 1, 1) end
        if key == keys.KEY_DOWN then chosen = min(chosen + 1, index - 1) end
    end
    hint(nil)
    return chosen
end

-- One frame of the arrow keys.
function steer(actor)
    local turn = (GetControlState(keys.KEY_LEFT) or 0) - (GetControlState(keys.KEY_RIGHT) or 0)
    local haste = GetControlState(keys.KEY_LSHIFT) and 1.6 or 1
    SetActorTimeScale(actor.handle, haste * 1.3)
    SetActorWalkRate(actor.handle, haste * 0.6)
    if turn ~= 0 then TurnActor(actor.handle, turn) end
    if GetControlState(keys.KEY_UP) then
        WalkActorForward(actor.handle)
    elseif GetControlState(keys.KEY_DOWN) then
        SetActorWalkRate(actor.handle, -0.3)
        WalkActorForward(actor.handle)
    end
end
