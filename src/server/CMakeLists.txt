flywheel_layer(server USES console entity props replica sim)
