function try_beacon()
    wren:walk_to(1.2, DECK, 0.3)
    wren:turn_to(beacon)
    if beacon_lit or not wren.fiery then
        return wren:say_line(beacon_lit and "/wren10/" or "/wren09/")
    end
    wait_for_chore(wren:play_chore("breathe"))
    wren:set_wear_chore("wren.cos")
    wren.fiery = FALSE
    SetActorRot(wren.handle, 0, 215, 0, TRUE)
    banner("/ending/")
    wren:say_line("/wren10/")
end

-- The chore calls this at the height of the breath.
function light_beacon()
    breath:set_wear_chore(nil)
    beacon:set_wear_chore("flame.cos")
    SetLightIntensity("beacon", 1.3)
    PlaySound("whoosh", 100)
    ImSetState(2)
    beacon_lit = TRUE
    system.camChangeHandler(nil, fen:current_setup())
end

-- The wide view has a second picture, in the beacon's light. Each of its layers covers the first one's.
function system.camChangeHandler(old, new)
    foreach(lit_layers or {}, function(frame, layer) FreeLayer(layer) end)
    lit_layers = {}
    local frame = 0
    while beacon_lit and new == fen.setups.fen_wide and frame < 3 do
        lit_layers[frame] = NewLayer("fen_lit.til", frame * 10, 0)
        SetLayerFrame(lit_layers[frame], frame)
        frame = frame + 1
    end
end
