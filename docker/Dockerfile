# Build from the repository's root: docker build --file docker/Dockerfile --tag lanekeeper .

# The full image has the compiler that better-sqlite3 needs where it finds no prebuilt binary.
FROM node:24-bookworm AS build
RUN npm install --global --prefix /opt/coding-cli --ignore-scripts @anthropic-ai/claude-code@2.1.358 \
  && node /opt/coding-cli/lib/node_modules/@anthropic-ai/claude-code/install.cjs
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts
COPY . .
RUN npm pack && npm install --global --prefix /opt/lanekeeper ./lanekeeper-*.tgz

# Bookworm has git 2.39, and Lanekeeper needs 2.38.
FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git git-lfs openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
RUN install --directory --owner 1000 --group 1000 --mode 700 /var/lib/lanekeeper
COPY --from=build /opt/coding-cli /opt/coding-cli
COPY --from=build /opt/lanekeeper /opt/lanekeeper
ENV PATH=/opt/lanekeeper/bin:/opt/coding-cli/bin:$PATH
# The config reads these two.
ENV STATE_DIRECTORY=/var/lib/lanekeeper LANEKEEPER_PORT=7420

# The base image's `node`, by number so that an orchestrator can tell that it is not root.
USER 1000:1000
WORKDIR /config
VOLUME /var/lib/lanekeeper
EXPOSE 7420
HEALTHCHECK --interval=30s --timeout=10s --start-period=1m \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.LANEKEEPER_PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
# tini reaps the processes that agents and test runs leave behind.
ENTRYPOINT ["tini", "--", "lanekeeper"]
CMD ["run"]
