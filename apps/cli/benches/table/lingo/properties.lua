function work()
  local ball = { name = "ball", size = 4, x = 0, y = 0, dx = 3, dy = 5, score = 0 }
  for i = 1, 500000 do
    ball.x = (ball.x + ball.dx) % 640
    ball["y"] = (ball["y"] + ball["dy"]) % 480
    if ball.x > ball.y then ball.score = ball.score + 1 end
  end
  return ball.score
end
