// Made by content/tools/make_textures.py
textures/flywheel/glow_white
{
    q3map_surfaceLight 3600
    {
        map textures/flywheel/glow_white.png
    }
}
textures/flywheel/lit_white
{
    {
        map textures/flywheel/glow_white.png
    }
}
textures/flywheel/glow_orange
{
    q3map_surfaceLight 700
    {
        map textures/flywheel/glow_orange.png
    }
}
textures/flywheel/lit_orange
{
    {
        map textures/flywheel/glow_orange.png
    }
}
textures/flywheel/glow_teal
{
    q3map_surfaceLight 700
    {
        map textures/flywheel/glow_teal.png
    }
}
textures/flywheel/lit_teal
{
    {
        map textures/flywheel/glow_teal.png
    }
}
textures/flywheel/glow_red
{
    q3map_surfaceLight 700
    {
        map textures/flywheel/glow_red.png
    }
}
textures/flywheel/lit_red
{
    {
        map textures/flywheel/glow_red.png
    }
}
textures/flywheel/glow_blue
{
    q3map_surfaceLight 700
    {
        map textures/flywheel/glow_blue.png
    }
}
textures/flywheel/lit_blue
{
    {
        map textures/flywheel/glow_blue.png
    }
}
textures/flywheel/portal_teal
{
    q3map_surfaceLight 90
    {
        map textures/flywheel/portal_teal.png
        tcMod scale 1 0.5
        tcMod scroll 0 0.2
    }
    {
        map textures/flywheel/portal_teal.png
        blendFunc add
        tcMod scale 0.6 0.3
        tcMod scroll 0.02 0.35
        rgbGen const ( 0.6 0.6 0.6 )
    }
}
textures/flywheel/portal_orange
{
    q3map_surfaceLight 90
    {
        map textures/flywheel/portal_orange.png
        tcMod scale 1 0.5
        tcMod scroll 0 0.2
    }
    {
        map textures/flywheel/portal_orange.png
        blendFunc add
        tcMod scale 0.6 0.3
        tcMod scroll 0.02 0.35
        rgbGen const ( 0.6 0.6 0.6 )
    }
}
textures/flywheel/black
{
    {
        map textures/flywheel/black.png
    }
}
textures/flywheel/target
{
    {
        map textures/flywheel/target.png
    }
}
textures/flywheel/sign_flywheel
{
    {
        map textures/flywheel/sign_flywheel.png
    }
}
textures/flywheel/sign_arena
{
    {
        map textures/flywheel/sign_arena.png
    }
}
textures/flywheel/sign_course
{
    {
        map textures/flywheel/sign_course.png
    }
}
textures/flywheel/sign_red
{
    {
        map textures/flywheel/sign_red.png
    }
}
textures/flywheel/sign_blue
{
    {
        map textures/flywheel/sign_blue.png
    }
}
textures/flywheel/sign_doors
{
    {
        map textures/flywheel/sign_doors.png
    }
}
textures/flywheel/sign_lift
{
    {
        map textures/flywheel/sign_lift.png
    }
}
textures/flywheel/sign_train
{
    {
        map textures/flywheel/sign_train.png
    }
}
textures/flywheel/sign_props
{
    {
        map textures/flywheel/sign_props.png
    }
}
textures/flywheel/sign_script
{
    {
        map textures/flywheel/sign_script.png
    }
}
textures/flywheel/sign_range
{
    {
        map textures/flywheel/sign_range.png
    }
}
textures/flywheel/sign_effects
{
    {
        map textures/flywheel/sign_effects.png
    }
}
textures/flywheel/sign_start
{
    {
        map textures/flywheel/sign_start.png
    }
}
textures/flywheel/sign_surf
{
    {
        map textures/flywheel/sign_surf.png
    }
}
textures/flywheel/sign_finish
{
    {
        map textures/flywheel/sign_finish.png
    }
}
textures/flywheel/sign_exit
{
    {
        map textures/flywheel/sign_exit.png
    }
}
textures/flywheel/sign_again
{
    {
        map textures/flywheel/sign_again.png
    }
}
textures/flywheel/pad
{
    {
        map textures/flywheel/pad.png
        rgbGen wave sin 0.85 0.15 0 1
    }
}
textures/flywheel/pool
{
    surfaceparm water
    surfaceparm nonsolid
    surfaceparm trans
    cull none
    {
        map textures/flywheel/pool.png
        blendFunc blend
        alphaGen const 0.45
        tcMod scale 0.5 0.5
        tcMod scroll 0.03 0.02
    }
    {
        map textures/flywheel/pool.png
        blendFunc blend
        alphaGen const 0.3
        tcMod scale 0.35 0.35
        tcMod scroll -0.02 0.015
    }
}
