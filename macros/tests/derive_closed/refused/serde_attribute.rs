use hephkit::Closed;

#[derive(Closed)]
#[serde(rename_all = "camelCase")]
struct Guest {
    #[serde(skip)]
    first_name: String,
}

fn main() {}
