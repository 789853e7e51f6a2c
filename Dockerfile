FROM node:22-alpine AS build
WORKDIR /build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
# Installing the packed package leaves the image with exactly what a user of npm gets.
RUN npm run build && npm pack --ignore-scripts && npm install --global --prefix /opt/dryfleet ./dryfleet-*.tgz

FROM node:22-alpine
COPY --from=build /opt/dryfleet /opt/dryfleet
RUN mkdir /data && chown node:node /data
USER node
WORKDIR /data
ENV PATH=/opt/dryfleet/bin:$PATH DRYFLEET_HOST=0.0.0.0 DRYFLEET_PORT=4680 DRYFLEET_CA_DIR=/data/ca
EXPOSE 4680
HEALTHCHECK --interval=5s --timeout=3s --start-period=5s \
  CMD wget -q -O /dev/null "http://127.0.0.1:$DRYFLEET_PORT/_dryfleet/health"
ENTRYPOINT ["dryfleet"]
CMD ["serve"]
