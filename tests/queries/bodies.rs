//! The bodies of requests and responses in C#, Kotlin, PHP and Ruby.

use serde_json::json;

use super::*;

const PAGE: &str = r#"import axios from "axios";
interface Order { sku: string; unitPrice: number }
export async function buy(sku: string) {
  const { data } = await axios.post<Order>("/api/orders", { sku, quantity: 1 });
  return data.unitPrice;
}
"#;

fn served_by(files: &[(&str, &str)]) -> Project {
    let page = [("web/package.json", r#"{"name": "web"}"#), ("web/page.ts", PAGE)];
    committed(Project::new(page.into_iter().chain(files.iter().copied())))
}

fn broken(project: &Project) -> Vec<String> {
    rows(&project.call("check", json!({"diff": "worktree"})), "severity kind field")
}

/// A page that leaves out `sku` breaks if `requires`, and so does renaming the price in `file`.
#[track_caller]
fn check(files: &[(&str, &str)], requires: bool, (file, price): (&str, &str)) {
    let project = served_by(files);
    assert_eq!(project.call("check", json!({}))["errors"], 0);
    edit(&project, "web/page.ts", "{ sku, quantity: 1 }", "{ quantity: 1 }");
    assert_eq!(broken(&project), Vec::from_iter(requires.then_some("error field-not-sent sku")));
    project.write("web/page.ts", PAGE);
    edit(&project, file, price, "Cost");
    let field = if price.contains('_') { price } else { "unitPrice" };
    assert_eq!(broken(&project), [format!("error field-not-returned {field}")]);
}

#[test]
fn aspnet_binds_a_parameter_and_sends_public_properties() {
    let api = r#"using Microsoft.AspNetCore.Mvc;
public class Order {
    [Required] public string Sku { get; set; }
    public int Quantity { get; set; }
    public decimal UnitPrice => 1;
}
[ApiController]
public class OrdersController : ControllerBase {
    [HttpPost("api/orders")]
    public async Task<ActionResult<Order>> Place(Order order, CancellationToken token) => order;
}"#;
    check(
        &[("api/Api.csproj", "<Project/>"), ("api/Api.cs", api)],
        true,
        ("api/Api.cs", "UnitPrice"),
    );
}

#[test]
fn a_required_field_that_has_a_value_anyway_may_be_left_out() {
    for field in
        ["int Sku { get; set; }", "Size Sku { get; set; }", "string Sku { get; set; } = \"a\";"]
    {
        let api = format!(
            "public enum Size {{ Small }}
public class Order {{ [Required] public {field} public decimal UnitPrice => 1; }}
public class OrdersController : Microsoft.AspNetCore.Mvc.ControllerBase {{
    [Microsoft.AspNetCore.Mvc.HttpPost(\"api/orders\")]
    public Order Place([FromBody] Order order) => order;
}}"
        );
        let files = [("api/Api.csproj", "<Project/>"), ("api/Api.cs", &api)];
        check(&files, false, ("api/Api.cs", "UnitPrice"));
    }
}

#[test]
fn a_kotlin_data_class_is_a_body() {
    let api = r#"import org.springframework.web.bind.annotation.*
data class Order(@field:NotBlank val sku: String?, val quantity: Int, val unitPrice: Int = 0)
@RestController
class Orders {
    @PostMapping("/api/orders")
    fun place(@Valid @RequestBody order: Order): Order = order
}
"#;
    check(&[("api/build.gradle", ""), ("api/Api.kt", api)], true, ("api/Api.kt", "unitPrice"));
}

#[test]
fn laravel_validates_in_the_handler_or_in_a_request_class() {
    let rules = "['sku' => ['required', 'string'], 'quantity' => 'sometimes|required']";
    for (parameter, statement) in
        [("Request", format!("$request->validate({rules});")), ("OrderRequest", String::new())]
    {
        let api = format!(
            "<?php
class OrderRequest extends FormRequest {{ public function rules() {{ return {rules}; }} }}
class Orders {{
    public function store({parameter} $request) {{
        {statement}
        return response()->json(['sku' => 1, 'unit_price' => 2], 201);
    }}
}}
Route::post('/api/orders', [Orders::class, 'store']);"
        );
        let files = [("api/composer.json", "{}"), ("api/routes/web.php", &api)];
        check(&files, true, ("api/routes/web.php", "unit_price"));
    }
}

#[test]
fn rails_permits_fields_and_renders_a_hash() {
    let routes =
        "Rails.application.routes.draw do\n  post '/api/orders', to: 'orders#create'\nend\n";
    let controller = "class OrdersController < ActionController::API
  def create
    order_params
    render json: { sku: 1, unit_price: 2 }, status: :created
  end

  private

  def order_params = params.permit(:sku, :quantity)
end
";
    let file = "api/app/controllers/orders_controller.rb";
    let files = [("api/Gemfile", ""), ("api/config/routes.rb", routes), (file, controller)];
    let route = served_by(&files).stdout(&["describe", "POST /api/orders"]);
    assert!(route.contains("request: sku, quantity"), "{route}");
    check(&files, false, (file, "unit_price"));
}
