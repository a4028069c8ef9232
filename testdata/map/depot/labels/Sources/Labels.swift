import Vapor

func routes(_ app: Application) {
    app.post("print", ":id") { request in "printed" }
    app.broker.subscribe(Environment.get("TOPIC"))
}
