//! Messages for a setting value that cannot be parsed.

use idokoro_areas::Lang;
use idokoro_engine::setting::ParseSettingError;

use super::Localize;

impl Localize for ParseSettingError {
    fn localize(&self, lang: Lang) -> String {
        let japanese = match self {
            Self::NotANumber => "0.05 や 5% のような数値を入力してください",
            Self::NotAWholeNumber => "10 や 400,000 のような0以上の整数を入力してください",
            Self::TooLarge => "数値が大きすぎます",
            Self::MisplacedComma => "カンマは3桁区切りです。小数は 0.5 のように入力してください",
            Self::AmbiguousList => {
                "数の区切りが曖昧です。一つの数なら 1500、二つなら 1, 500 のように入力してください"
            }
            Self::NotAValidation => "loo、kfold:10、labelled:0.1 のように入力してください",
            Self::NotADecisionRule => "area、distance、または within:161 のように入力してください",
            Self::NotATimeZone => "Asia/Tokyo のようなIANAの名前か、+09:00 のような時差を入力してください",
            Self::NotAChoice => "その値は選べません",
            Self::NotADecay => "fit、または 0.0019,0.196,-1.05 のように三つの数値を入力してください",
        };
        match lang {
            Lang::En => self.to_string(),
            Lang::Ja => japanese.to_owned(),
        }
    }
}
