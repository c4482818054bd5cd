FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /till ./cmd/till

# Alpine brings the root certificates that TLS needs.
FROM alpine:3.22
COPY --from=build /till /usr/local/bin/till
# nobody, by number, so that Kubernetes can verify runAsNonRoot.
USER 65534:65534
ENV TILL_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s CMD ["till", "ready"]
ENTRYPOINT ["till"]
CMD ["serve"]
