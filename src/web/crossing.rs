//! Values and errors on their way to and from JavaScript.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use soupstat_message::{Error, Explain, input_error};
use wasm_bindgen::JsValue;

pub(super) type Answer<T = JsValue> = Result<T, Thrown>;

/// An error as the page gets it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Thrown {
    message: String,
    /// The setting beside whose field the message belongs.
    key: Option<String>,
    is_out_of_memory: bool,
}

impl Thrown {
    pub(super) fn blaming(self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self }
    }
}

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self {
            message: error.to_string(),
            key: error.message().first_setting().map(String::from),
            is_out_of_memory: error.is_out_of_memory(),
        }
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        to_js(&thrown)
    }
}

pub(super) fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = Serializer::new().serialize_maps_as_objects(true);
    value.serialize(&serializer).expect("the page's values have only numbers that JavaScript holds")
}

pub(super) fn from_js<T: DeserializeOwned>(value: JsValue) -> Answer<T> {
    Ok(serde_wasm_bindgen::from_value(value).map_err(|cause| input_error(cause.to_string()))?)
}
