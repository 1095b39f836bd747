-- The beam is one small sprite with trails, in channel 26. The lever is in channel 27.

global gTiles, gChannels, gLooseTile, gLooseSlant
global gBeamH, gBeamV, gStepH, gStepV, gBuds, gOpened

on tilesWith piece
  set found = []
  repeat with tile = 1 to count(gTiles)
    if getAt(gTiles, tile) = piece then append found, tile
  end repeat
  return found
end

on openShutter
  set lens = getAt(tilesWith(">"), 1)
  set gBuds = tilesWith("*")
  set gOpened = 0
  set gBeamH = tileH(lens) + 24
  set gBeamV = tileV(lens)
  set gStepH = 8
  set gStepV = 0
  set the moveableSprite of sprite 25 = FALSE
  dress 2, "dim floor"
  dress 27, "pulled lever"
  puppetSound "shutter"
  zoomBox 28, getAt(gChannels, lens)
  go "shine"
end

-- Changing the floor redraws it, which wipes the trails away.
on closeShutter
  place 26, -100, -100
  dress 2, "floor"
  dress 27, "lever"
  set the moveableSprite of sprite 25 = TRUE
  repeat with tile in tilesWith("*")
    dress getAt(gChannels, tile), "piece *"
  end repeat
end

on pieceOn tile
  if tile = 0 then return "O"
  if tile = gLooseTile then return gLooseSlant
  return getAt(gTiles, tile)
end

on reflect slant
  set wasH = gStepH
  if slant = "/" then
    set gStepH = -gStepV
    set gStepV = -wasH
  else if slant = "\" then
    set gStepH = gStepV
    set gStepV = wasH
  end if
end

on openBud tile
  deleteAt gBuds, getPos(gBuds, tile)
  set gOpened = gOpened + 1
  dress getAt(gChannels, tile), "flower"
  puppetSound "chime" && gOpened
end

on advanceBeam
  set h = gBeamH + gStepH / 2
  set v = gBeamV + gStepV / 2
  set tile = tileAt(h, v)
  if count(gBuds) = 0 then
    put "Every flower is open." into field "hint"
    puppetSound "fanfare"
    go "bloom"
  else if "O>" contains pieceOn(tile) then
    put "The light is lost, with" && count(gBuds) && "still shut." into field "hint"
    puppetSound "sigh"
    go "fade"
  else
    if getPos(gBuds, tile) > 0 then openBud tile
    if gStepV = 0 then
      dress 26, "beam across"
    else
      dress 26, "beam down"
    end if
    place 26, h, v
    set gBeamH = gBeamH + gStepH
    set gBeamV = gBeamV + gStepV
    if gBeamH = tileH(tile) and gBeamV = tileV(tile) then reflect pieceOn(tile)
    go the frame
  end if
end

on tryAgain
  put line 2 of plan() into field "hint"
  closeShutter
  puppetTransition 51, 1, 8
  go "play"
end
