Set = {}
sets = {}

-- `setups` gives the number of each setup by its name, which is also its camera sector's.
function Set:create(name, setups)
    sets[name] = {parent = self, file = name .. ".set", setups = setups}
    return sets[name]
end

function Set:current_setup(setup)
    if setup then MakeCurrentSetup(self.setups[setup] or setup) end
    return GetCurrentSetup(self.file)
end

function switch_to_set(name)
    local set = sets[name]
    if set ~= system.currentSet then
        system.currentSet = set
        MakeCurrentSet(set.file)
        set:enter()
    end
end

-- Cuts to another camera when the hero leaves the sector of this one.
function TrackHero()
    while TRUE do
        if not cameraman_disabled and not (cameraman_box_name and wren:is_in(cameraman_box_name)) then
            local id, name = GetActorSector(wren.handle, CAMERA)
            cameraman_box_name = name
            system.currentSet:current_setup(name)
        end
        break_here()
    end
end
