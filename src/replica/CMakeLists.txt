flywheel_layer(replica USES entity net)
