TRUE, FALSE = 1, nil

-- An object looks in its parent for what it lacks.
setfallback("index", function(object, key)
    local parent = rawgettable(object, "parent")
    return parent and parent[key]
end)

dofile("_actors.lua")
dofile("_sets.lua")
dofile("_interface.lua")
dofile("_menu.lua")
dofile("fen.lua")
dofile("story.lua")
dofile("beacon.lua")

function BOOT()
    SetGroupVolume(1, ReadRegistryValue("SfxVolume") or 80)
    SetGroupVolume(3, ReadRegistryValue("MusicVolume") or 60)
    open_interface()
    switch_to_set("fen")
    start_script(TrackHero)
    start_script(opening)
end
