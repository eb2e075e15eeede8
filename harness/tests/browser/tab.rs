//! A report in a tab, used as a person would: with the mouse, the keyboard and the browser's own buttons.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::chromium::Chromium;

const REPORT: &str = "report.html";
/// Only a test that is going to fail waits this long.
const WAIT_TIMEOUT: Duration = Duration::from_secs(60);

/// What every expression can use.
const HELPERS: &str = "
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
  const inView = (element) => {
    const { left, top, width, height } = element.getClientRects()[0];
    return [3, height - 3].every((down) => element.contains(document.elementFromPoint(left + width / 2, top + down)));
  };
  const isRed = (element) => {
    const canvas = document.createElement('canvas').getContext('2d');
    canvas.fillStyle = getComputedStyle(element).backgroundColor;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
    return red > green + 10 && Math.abs(green - blue) < 20;
  };";

pub(crate) struct Tab {
    browser: Chromium,
    session: String,
}

/// The selector of a case.
pub(crate) fn case(name: &str) -> String {
    format!(r#"[data-case="{name}"]"#)
}

impl Tab {
    pub(crate) fn with(report: &str) -> Self {
        let mut tab = Self { browser: Chromium::start(), session: String::new() };
        tab.replace_report(report);
        tab.open_in_a_new_tab(&format!("file://{}", tab.browser.path(REPORT).display()));
        tab
    }

    pub(crate) fn replace_report(&self, report: &str) {
        std::fs::write(self.browser.path(REPORT), report).unwrap();
    }

    pub(crate) fn open_in_a_new_tab(&mut self, address: &str) {
        let mut ask = |method, params| self.browser.send(None, method, params).unwrap();
        let target = ask("Target.createTarget", json!({"url": "about:blank"}));
        let attached =
            ask("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        self.session = attached["sessionId"].as_str().unwrap().into();
        self.send("Runtime.enable", json!({}));
        self.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        self.resize(1200);
        self.visit(address);
    }

    /// Leaves the page for another.
    pub(crate) fn visit(&mut self, address: &str) {
        self.load("Page.navigate", json!({"url": address}));
    }

    pub(crate) fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    fn load(&mut self, method: &str, params: Value) {
        self.eval("window.isOld = true");
        self.send(method, params);
        self.until("!window.isOld && document.readyState === 'complete'");
    }

    pub(crate) fn back(&mut self) {
        let history = self.send("Page.getNavigationHistory", json!({}));
        let entry = &history["entries"][history["currentIndex"].as_u64().unwrap() as usize - 1];
        self.send("Page.navigateToHistoryEntry", json!({"entryId": entry["id"]}));
        let address = &entry["url"];
        self.until(&format!("location.href === {address} && document.readyState === 'complete'"));
    }

    pub(crate) fn resize(&mut self, width: u32) {
        let window =
            json!({"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false});
        self.send("Emulation.setDeviceMetricsOverride", window);
        self.until(&format!("innerWidth === {width}"));
    }

    /// Scrolls to the element only if it is out of sight.
    #[track_caller]
    pub(crate) fn click(&mut self, selector: &str) {
        let point = self.eval(&format!(
            "const target = one({});
             if (!inView(target)) target.scrollIntoView({{block: 'center'}});
             const box = target.getClientRects()[0];
             [box.x + box.width / 2, box.y + box.height / 2]",
            json!(selector)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1});
            self.send("Input.dispatchMouseEvent", event);
        }
    }

    /// Opens a case, which need not be in the list. Returns its selector.
    pub(crate) fn open_case(&mut self, name: &str) -> String {
        self.search(name);
        if self.eval(&format!("one('{}').open", case(name))) == false {
            self.click(&format!("{} summary", case(name)));
        }
        case(name)
    }

    /// Types over what the search box holds.
    pub(crate) fn search(&mut self, text: &str) {
        self.click("[name=search]");
        self.press("Control+A");
        for letter in text.chars() {
            self.send("Input.dispatchKeyEvent", json!({"type": "char", "text": letter}));
        }
    }

    pub(crate) fn press(&mut self, chord: &str) {
        let (key, code, modifiers, commands): (_, _, _, &[_]) = match chord {
            "Tab" => (chord, 9, 0, &[]),
            "Shift+Tab" => ("Tab", 9, 8, &[]),
            "Enter" => (chord, 13, 0, &[]),
            "ArrowRight" => (chord, 39, 0, &[]),
            "ArrowDown" => (chord, 40, 0, &[]),
            "Control+A" => ("a", 65, 2, &["selectAll"]),
            "Control+V" => ("v", 86, 2, &["paste"]),
            _ => panic!("{chord} needs a row"),
        };
        let mut event = json!({
            "type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "modifiers": modifiers,
            "commands": commands, "text": if key == "Enter" { "\r" } else { "" },
        });
        self.send("Input.dispatchKeyEvent", event.clone());
        event["type"] = "keyUp".into();
        self.send("Input.dispatchKeyEvent", event);
    }

    /// The text of each visible element, with its white space collapsed.
    #[track_caller]
    pub(crate) fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = r"map((it) => it.innerText.trim().replace(/\s+/g, ' '))";
        serde_json::from_value(self.eval(&format!("all({}).{texts}", json!(selector)))).unwrap()
    }

    #[track_caller]
    pub(crate) fn shows(&mut self, selector: &str, part: &str) {
        let texts = self.texts(selector);
        assert!(texts.iter().any(|text| text.contains(part)), "{part:?} is not in {texts:#?}");
    }

    /// The names of the cases in the list.
    pub(crate) fn listed(&mut self) -> Vec<String> {
        self.texts(".case .name")
    }

    pub(crate) fn address(&mut self) -> String {
        self.eval("location.href").as_str().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn eval(&mut self, script: &str) -> Value {
        let value = self.try_eval(script);
        let mut events = self.browser.events.iter();
        let thrown = events.find(|event| event["method"] == "Runtime.exceptionThrown");
        assert_eq!(thrown, None, "the page's script threw");
        value.unwrap()
    }

    /// A page that is being replaced can't answer, so errors are waited out too.
    #[track_caller]
    pub(crate) fn until(&mut self, condition: &str) {
        let began = Instant::now();
        loop {
            match self.try_eval(condition) {
                Ok(Value::Bool(true)) => return,
                other => assert!(began.elapsed() < WAIT_TIMEOUT, "{condition} is still {other:?}"),
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn try_eval(&mut self, script: &str) -> Result<Value, String> {
        let params =
            json!({"expression": format!("{{{HELPERS}\n{script}}}"), "returnByValue": true});
        let mut answer = self.browser.send(Some(&self.session), "Runtime.evaluate", params)?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(format!("{script}: {}", details["exception"]["description"])),
            None => Ok(answer["result"]["value"].take()),
        }
    }

    fn send(&mut self, method: &str, params: Value) -> Value {
        self.browser.send(Some(&self.session), method, params).unwrap()
    }
}
