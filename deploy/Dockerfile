# From the project's root: docker build -f deploy/Dockerfile -t fragbox .
FROM rust:1.95-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo build --release --locked -p fragbox

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates openarena-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home fragbox
COPY --from=build /source/target/release/fragbox /usr/local/bin/
USER 1000
WORKDIR /home/fragbox
# This fills the compile cache, so that a container starts at once.
RUN fragbox serve +set net_enabled 0 +map arena +quit

EXPOSE 27960/udp
ENTRYPOINT ["fragbox", "serve", "+set", "fs_basepath", "/usr/lib/openarena-server", \
    "+set", "com_basegame", "baseoa", "+set", "com_legacyprotocol", "71"]
CMD ["+map", "oa_dm1"]
