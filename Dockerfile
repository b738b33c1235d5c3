FROM node:26-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build

FROM node:26-slim
COPY --from=build /source/dist /opt/plumbline
RUN ln -s /opt/plumbline/cli/plumbline.js /usr/local/bin/plumbline \
  && install -d -o node -g node -m 700 /data
ENV PLUMBLINE_HOST=0.0.0.0 PORT=8080 PLUMBLINE_DATA_DIR=/data
# The user "node", by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["plumbline"]
CMD ["serve"]
