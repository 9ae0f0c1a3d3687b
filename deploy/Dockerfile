# From the root of the source: docker build -f deploy/Dockerfile -t flywheel-server .
FROM debian:bookworm-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
    g++ cmake ninja-build pkg-config dpkg-dev libstb-dev libzip-dev libdeflate-dev liblzma-dev \
    liblua5.4-dev libsodium-dev libbullet-dev libassimp-dev libmicrohttpd-dev libcurl4-openssl-dev libedit-dev
COPY . /source
WORKDIR /source
RUN cmake -B build -G Ninja -DFLYWHEEL_CLIENT=OFF -DFLYWHEEL_TESTS=OFF \
    && cmake --build build --target installed_files \
    && scripts/package build /packages

FROM debian:bookworm-slim
RUN --mount=from=build,source=/packages,target=/packages \
    apt-get update \
    && apt-get install -y --no-install-recommends /packages/flywheel-server_*.deb /packages/flywheel-data_*.deb \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin flywheel \
    && install -d -o flywheel -g flywheel /data
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
EXPOSE 27015/udp
ENTRYPOINT ["flywheel-server", "--user-dir", "/data"]
CMD ["-maxplayers", "16", "+map", "arena"]
