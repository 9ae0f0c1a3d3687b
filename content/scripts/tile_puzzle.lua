-- The floor puzzle: a step flips a tile, and lighting all nine brings a shower of balls.
local TILES, BALLS, SECONDS = 9, 8, 8
local lit, is_solved = {}, false

local function set_tile(index, is_lit)
    lit[index] = is_lit
    world.fire("tile_light" .. index, is_lit and "Enable" or "Disable")
end

local function count_lit()
    local count = 0
    for index = 1, TILES do
        if lit[index] then count = count + 1 end
    end
    return count
end

local function celebrate()
    is_solved = true
    world.fire("puzzle_sparks", "StartSpark")
    local above, balls = world.find("puzzle_prize").origin, {}
    for index = 1, BALLS do
        local origin = above + vec(0, index * 360 / BALLS, 0):forward() * 72
        balls[index] = world.spawn("prop_physics", {
            targetname = "prize_ball", model = "models/ball.gltf", origin = origin, mass = 4, surfaceprop = "rubber",
        })
    end
    timer.after(SECONDS, function()
        world.fire("puzzle_sparks", "StopSpark")
        for _, ball in ipairs(balls) do ball:remove() end
        for index = 1, TILES do set_tile(index, false) end
        is_solved = false
    end)
end

for index = 1, TILES do
    world.find("tile" .. index):connect("OnStartTouch", function(player)
        if is_solved then return end
        set_tile(index, not lit[index])
        world.play_sound("button/press", { entity = player })
        if count_lit() == TILES then celebrate() end
    end)
end
