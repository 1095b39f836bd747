-- The floor: nine tiles by seven, numbered from 1 along the rows.
-- In gTiles, ">" is the lens, "/" and "\" are mirrors, "*" is a bud and "O" an urn.
-- Channel 2 holds the floor, 3 to 24 the pieces and 25 the loose mirror.

global gGarden, gTiles, gChannels, gLooseTile, gLooseSlant, gWon

on startMovie
  set gWon = FALSE
end

on beginGame
  set gGarden = 1
  set gWon = FALSE
  puppetSound "fanfare"
  zoomBox 4, 1
  go "enter"
end

on takeChannels taken
  repeat with channel = 2 to 27
    puppetSprite channel, taken
  end repeat
end

on tileH tile
  return 56 + 48 * ((tile - 1) mod 9)
end

on tileV tile
  return 96 + 48 * ((tile - 1) / 9)
end

-- 0 off the floor.
on tileAt h, v
  if h < 32 or h >= 464 or v < 72 or v >= 408 then return 0
  return 1 + (h - 32) / 48 + 9 * ((v - 72) / 48)
end

on place channel, h, v
  set the locH of sprite channel = h
  set the locV of sprite channel = v
end

on dress channel, memberName
  set the castNum of sprite channel = the number of cast memberName
end

on plan
  return field ("garden" && gGarden)
end

on layOut
  put line 1 of plan() into field "heading"
  put line 2 of plan() into field "hint"
  set gTiles = []
  set gChannels = []
  set channel = 3
  repeat with row = 3 to 9
    repeat with column = 1 to 9
      set piece = char column of line row of plan()
      append gTiles, piece
      append gChannels, channel
      if piece <> "." then
        dress channel, "piece" && piece
        place channel, tileH(count(gTiles)), tileV(count(gTiles))
        set channel = channel + 1
      end if
    end repeat
  end repeat
  repeat with unused = channel to 25
    place unused, -100, -100
  end repeat
  set gLooseTile = 0
  set gLooseSlant = "/"
  dress 25, "loose /"
  if gGarden >= 3 then place 25, 560, 206
  closeShutter
end

on turned slant
  if slant = "/" then return "\"
  return "/"
end

on turnMirror
  set tile = tileAt(the locH of sprite (the clickOn), the locV of sprite (the clickOn))
  if tile = 0 then exit
  if not ("/\" contains getAt(gTiles, tile)) then exit
  setAt gTiles, tile, turned(getAt(gTiles, tile))
  dress getAt(gChannels, tile), "piece" && getAt(gTiles, tile)
  puppetSound "click"
end

-- The loose mirror settles on a free tile, turns if it was not moved, or else goes back to its dish.
on dropLooseMirror
  set tile = tileAt(the locH of sprite 25, the locV of sprite 25)
  if tile > 0 then
    if getAt(gTiles, tile) <> "." then set tile = 0
  end if
  if tile = gLooseTile then set gLooseSlant = turned(gLooseSlant)
  set gLooseTile = tile
  dress 25, "loose" && gLooseSlant
  if tile = 0 then
    place 25, 560, 206
  else
    place 25, tileH(tile), tileV(tile)
  end if
  puppetSound "click"
end

on nextGarden
  if gGarden = 5 then
    set gWon = TRUE
    takeChannels FALSE
    go "ending"
  else
    set gGarden = gGarden + 1
    layOut
    puppetTransition 9, 2, 8
    go "play"
  end if
end
