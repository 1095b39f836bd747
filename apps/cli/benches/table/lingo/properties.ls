on work
  ball = [#name: "ball", #size: 4, #x: 0, #y: 0, #dx: 3, #dy: 5, #score: 0]
  repeat with i = 1 to 500000
    ball.x = (ball.x + ball.dx) mod 640
    ball[#y] = (ball[#y] + ball[#dy]) mod 480
    if ball.x > ball.y then ball.score = ball.score + 1
  end repeat
  return ball.score
end
