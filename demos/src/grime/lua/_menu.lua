SLOTS, THUMBNAIL_TEXTURE = 3, 8

function slot_file(slot) return "fen" .. slot .. ".gsv" end

-- The engine calls this as it saves. The menu reads the strings back.
function system.saveGameCallback()
    local strings = {date("%X"), fen.file}
    strings[0] = "/saved_" .. goal() .. "/"
    SubmitSaveGameData(strings)
end

function slot_label(slot)
    local strings = GetSaveGameData(slot_file(slot))
    return strings[0] or "/saved_none/"
end

function show_thumbnail(picture, slot)
    SetActorVisibility(picture.handle, ThumbnailFromFile(THUMBNAIL_TEXTURE, slot_file(slot)))
end

-- The fen stands still behind it. A game that is opened goes on from here, and so closes the menu.
function save_menu()
    ScreenshotForSavegame()
    pause_scripts(TRUE)
    RenderModeUser(TRUE)
    DimScreen(0.7)
    PushText()
    MakeTextObject("/hint_menu/", {font = "talk.laf", x = 0, y = -0.88, center = TRUE, fgcolor = pale})
    local picture, labels = Actor:create("thumbnail", "thumbnail.cos"), {}
    PutActorInOverworld(picture.handle)
    picture:setpos(0.42, 0.1, 1)
    local chosen, key = 1, nil
    while not labels[SLOTS] do
        labels[chosen] = MakeTextObject(slot_label(chosen), {font = "talk.laf", x = -0.85, y = 0.55 - chosen / 5})
        chosen = mod(chosen, SLOTS) + 1
    end
    show_thumbnail(picture, chosen)
    while key ~= keys.KEY_S and key ~= keys.KEY_RETURN do
        foreach(labels, function(slot, label) ChangeTextObject(label, {fgcolor = slot == %chosen and gold or pale}) end)
        key = next_key()
        if key == keys.KEY_UP or key == keys.KEY_DOWN then
            chosen = max(1, min(chosen + (key == keys.KEY_UP and -1 or 1), SLOTS))
            show_thumbnail(picture, chosen)
        elseif key == keys.KEY_RETURN then
            Save(slot_file(chosen))
            break_here()
        elseif key == keys.KEY_L and CheckForFile(slot_file(chosen)) then
            Load(slot_file(chosen))
        end
    end
    UnloadActor(picture.handle)
    PopText()
    UndimAll()
    RenderModeUser(nil)
    pressed = nil
    unpause_scripts(TRUE)
end
