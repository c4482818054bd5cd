FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The Makefile asks git, unless this is given. Go need not ask too, and would fail in a linked work tree.
ARG VERSION
RUN GOFLAGS=-buildvcs=false make build

# Alpine brings the root certificates that TLS needs.
FROM alpine:3.22
COPY --from=build /src/bin/till /usr/local/bin/till
# nobody, by number, so that Kubernetes can verify runAsNonRoot.
USER 65534:65534
ENV TILL_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s CMD ["till", "ready", "--pid=1"]
ENTRYPOINT ["till"]
CMD ["serve"]
