function jump_to_dock()
    stop_script(opening)
    stop_script(remark)
    stop_script(explore)
    banner(nil)
    voyage = 1
    wren:set_wear_chore("wren.cos")
    drop_pole()
    wren:detach()
    wren:setpos(0.2, DECK, 0)
    wren:setrot(0, 90, 0)
    start_script(explore)
end

function jump_to_porch()
    jump_to_dock()
    knows_recipe = TRUE
    wren:setpos(6, DECK, 9)
end

function jump_to_last_walk()
    jump_to_porch()
    catch_fire()
end

function jump_script(target)
    if target == 1 then
        jump_to_dock()
    elseif target == 2 then
        jump_to_porch()
    elseif target == 3 then
        jump_to_last_walk()
    else
        error("the jumps are 1, 2 and 3")
    end
end
