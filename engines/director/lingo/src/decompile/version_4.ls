property size
global g

on texts a, b
  set t = "x" & QUOTE && 1.5
  put t after a
  put "y" before char 2 to 3 of word 1 of g
  put t into line 2 of field "notes"
  delete item b of t
  hilite word 2 of field 3
  put the last word in t, the number of lines in field 1, word 1 of char 1 to 9 of t
  set the textStyle of word 1 of field 2 = "bold"
  return [#a: [1, -2], "b": [:]]
end

on loops list
  repeat with i = 10 down to 1
    repeat with each in list
      if each = i then
        exit repeat
      else if not (sprite i intersects 2) then
        if size then
          next repeat
        end if
      else
        exit
      end if
      texts each, (i + 1) * 2 - (3 - i)
    end repeat
  end repeat
  repeat while the stillDown and (the timer < 60)
  end repeat
end

on commands
  go loop
  go frame "a" of movie "b"
  play done
  sound fadeIn 1, 60
  open "a" with "b"
  when keyDown then put "key"
  set the checkMark of menuItem 1 of menu "File" = the number of menuItems of menu 2
  set the volume of sound 1 = the long date
  tell the stage
    puppetTempo 5
  end tell
end

factory Counter

method mNew start
  instance total
  set total = start
  me(mAdd, 1)
end
